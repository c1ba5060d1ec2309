/* All that a new table takes, beside its line in src/report/report.mk. */
#include "report/source.h"

static const struct sct_column rate = {"rate", "Calls a second", SCT_AS_AMOUNT,
                                       .help = "Of the mean rank.", SCT_COMPARED};

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_EACH (timer, source->timers) {
    sct_add_row(table, sct_path_number(source, *timer), NULL, SCT_ALWAYS);
    sct_put(table, rate, (double)(*timer)->calls / (*timer)->time.sum);
  }
}

const struct sct_table_type sct_pace_table = {"pace", "Pace", 0, fill};
