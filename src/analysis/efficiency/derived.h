/* Metrics derived from counters. Each is a ratio of sums, never a mean of ratios. */
#ifndef SCT_ANALYSIS_EFFICIENCY_DERIVED_H
#define SCT_ANALYSIS_EFFICIENCY_DERIVED_H

#include "base/text.h"
#include "profile/profile.h"

enum { SCT_MOST_DERIVED = 12 };

struct sct_derived {
  const char *key;   /* "ipc" */
  const char *label; /* "IPC" */
  double value;
  struct sct_label text; /* "1.89" */
};

/* Fills `metrics` with those whose events are among `values`, and returns how many. `elapsed` is
 * the longest rank's time, and `thread_time` the time of all threads that counted. */
size_t sct_derive(const struct sct_profile *profile, const sct_values *values, double elapsed,
                  double thread_time, struct sct_derived metrics[SCT_MOST_DERIVED]);

/* The labels of all metrics, in the order of sct_derive; NULL past the last. */
const char *sct_derived_label(size_t index);

/* The sum of the event whose name ends in `role`, such as "PAPI_TOT_INS"; NAN if there is none. */
double sct_event_sum(const struct sct_profile *profile, const sct_values *values, const char *role);

#endif
