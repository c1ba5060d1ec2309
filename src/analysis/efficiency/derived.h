/* Metrics derived from counters. Each is a ratio of sums, never a mean of ratios. */
#ifndef SCT_ANALYSIS_EFFICIENCY_DERIVED_H
#define SCT_ANALYSIS_EFFICIENCY_DERIVED_H

#include "profile/profile.h"

enum { SCT_MOST_DERIVED = 12 };

struct sct_derived {
  const char *key;   /* "ipc" */
  const char *label; /* "IPC" */
  const char *unit;  /* "x" for a ratio, "%" for a fraction, and else that of a rate */
  double value;
};

/* Fills `metrics` with those whose events are among `values`, and returns how many. `elapsed` is
 * the longest rank's time, and `thread_time` the time of all threads that counted. */
size_t sct_derive(const struct sct_profile *profile, const sct_values *values, double elapsed,
                  double thread_time, struct sct_derived metrics[SCT_MOST_DERIVED]);

#endif
