/* The columns of metrics, and of what follows from them, for timers and for nodes. */
#ifndef SCT_REPORT_METRIC_CELLS_H
#define SCT_REPORT_METRIC_CELLS_H

#include "report/source.h"

/* What a timer or a node counted. */
struct sct_counts {
  const sct_values *values;
  const struct sct_pop_inputs *inputs;
  double elapsed, thread_time;
};

/* The key of a metric's column is "counter:NAME" or "metric:NAME", as in the CSV of sct scaling.
 * With `compared`, comparisons have those columns. */
void sct_put_counts(struct sct_table *table, const struct sct_profile *profile,
                    struct sct_counts counts, bool compared);

#endif
