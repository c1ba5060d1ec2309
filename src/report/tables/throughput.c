/* How fast the program advances, in each unit that it has told sct_progress. */
#include "analysis/efficiency/throughput.h"
#include "report/source.h"

static const struct sct_column overall = {"overall", "whole run", SCT_AS_PROGRESS,
                                          .help = "Up to the last step.", SCT_COMPARED},
                               after_first = {"after_first", "without the first step",
                                              SCT_AS_PROGRESS,
                                              .help = "And so without the program's start.",
                                              SCT_COMPARED},
                               per_second = {"per_second", .unit = SCT_AS_PROGRESS,
                                             .flags = SCT_HIDDEN},
                               per_second_after_first = {"per_second_after_first",
                                                         .unit = SCT_AS_PROGRESS,
                                                         .flags = SCT_HIDDEN};

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_EACH (throughput, source->profile->throughputs) {
    struct sct_rates rates = sct_rates_of(throughput);
    const struct sct_throughput *first = sct_throughput_in(source->reference, throughput->unit);
    struct sct_rate_scale scale =
        sct_rate_scale_for(throughput->unit, first ? sct_rates_of(first).overall : 1);
    sct_add_row(table, -1, throughput->unit, SCT_ALWAYS)->label =
        sct_keep_word(table->report, scale.name);
    sct_put(table, overall, rates.overall * scale.factor);
    sct_put(table, after_first, rates.after_first * scale.factor);
    sct_put(table, per_second, rates.overall);
    sct_put(table, per_second_after_first, rates.after_first);
  }
}

const struct sct_table_type sct_throughput_table = {"throughput", "Throughput", SCT_ONLY_COMPARED,
                                                    fill};
