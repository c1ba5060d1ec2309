/* The efficiencies of the run's GPUs. */
#include "analysis/efficiency/efficiency.h"
#include "report/source.h"

static const struct sct_column value = {"efficiency", "Efficiency", SCT_AS_EFFICIENCY,
                                        .help = "The first is the product of the others.",
                                        SCT_COMPARED};
static const struct sct_column meaning = {"meaning", "Time is lost when", SCT_AS_TEXT,
                                          .help = "What lowers it."};

static void fill(struct sct_table *table, const struct sct_source *source) {
  struct sct_device_efficiency efficiency = sct_device_efficiency_of(source->profile);
  if (!efficiency.devices) return;
  if (!source->compared)
    table->title =
        sct_word(table->report, "Whole run, %s GPU%s", sct_grouped(efficiency.devices).text,
                 efficiency.devices > 1 ? "s" : "");
  for (int factor = 0; factor < SCT_DEVICE_FACTORS; factor++) {
    sct_add_row(table, -1, sct_device_factor_names[factor].label, SCT_ALWAYS)->depth = factor > 0;
    sct_put(table, value, efficiency.of[factor]);
    sct_put(table, sct_lost_column, efficiency.lost[factor]);
    sct_put_text(table, meaning, sct_device_factor_names[factor].meaning);
  }
}

const struct sct_table_type sct_devices_table = {"devices", "GPUs", 0, fill};
