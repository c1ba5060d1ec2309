/* The parts of the mean CPU's time. */
#include "analysis/efficiency/breakdown.h"
#include "report/source.h"

static const double LEAST_SHARE = 0.005;

static const struct sct_column share = {"share", "Share", SCT_IN_PERCENT,
                                        .help = "Of the run, for the mean CPU."},
                               seconds = {"time", "Time", SCT_IN_SECONDS,
                                          .help = "Of the mean CPU.", SCT_COMPARED};

static void fill(struct sct_table *table, const struct sct_source *source) {
  struct sct_breakdown breakdown = sct_breakdown_of(source->profile);
  table->exhaustive = breakdown.whole > 0;
  for (int use = 0; use < SCT_TIME_USES; use++) {
    double part = breakdown.seconds[use] / breakdown.whole;
    if (!(part > 0)) continue;
    sct_add_row(table, -1, sct_time_use_names[use].label, part >= LEAST_SHARE ? SCT_ALWAYS : 0);
    sct_put(table, share, part);
    sct_put(table, seconds, breakdown.seconds[use]);
  }
}

const struct sct_table_type sct_breakdown_table = {"breakdown", "Where the time goes", SCT_IN_LINE,
                                                   fill};
