/* What whole ranks used: memory and cores. */
#include "report/source.h"

static const struct sct_column mean = {"mean", "Mean", SCT_IN_ROWS_UNIT, .help = "Of all ranks.",
                                       SCT_COMPARED},
                               max = {"max", "Max", SCT_IN_ROWS_UNIT,
                                      .help = "The largest of any rank.", SCT_COMPARED},
                               max_rank = {"max_rank", "Max on", SCT_AS_ID,
                                           .help = "The rank that has it."};

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_EACH (own, source->profile->per_rank) {
    const struct sct_metric *metric = sct_metric_of(source->profile, own->metric);
    if (!own->ranks.count || metric->internal) continue;
    struct sct_table_row *row = sct_add_row(table, -1, metric->name, 0);
    row->label = metric->label;
    row->unit = sct_unit_of_metric(metric);
    sct_put(table, mean, sct_spread_mean(&own->ranks));
    sct_put(table, sct_with_flags(max, source->several_ranks ? 0 : SCT_HIDDEN), own->ranks.max);
    sct_put(table, max_rank, source->several_ranks ? (double)own->ranks.max_rank : NAN);
  }
}

const struct sct_table_type sct_resources_table = {"resources", "Per rank", 0, fill};
