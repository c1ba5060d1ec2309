/* The figures of a timer, worked out once for every format that shows them. */
#ifndef SCT_ANALYSIS_EFFICIENCY_FIGURES_H
#define SCT_ANALYSIS_EFFICIENCY_FIGURES_H

#include "analysis/efficiency/efficiency.h"

/* Losses below this share of the run are neither named nor coloured. */
#define SCT_NOTABLE 0.02

/* Times are seconds, and what is unknown is NAN. */
struct sct_figures {
  double share;      /* the longest rank's time, over the length of the run */
  double mean, self; /* per rank that ran it */
  double calls;      /* likewise */
  double per_call;

  /* Ranks that wait for each other all take equally long. So the balance is that of useful time,
   * unless that was not measured, or the timer holds next to none. */
  bool by_useful_time;
  bool waiting; /* it is known to be mostly waiting, so its slowest rank is no culprit */
  double longest, balanced; /* the slowest one's time, and what even sharing would make of it */
  double imbalance;         /* longest / balanced - 1; NAN if only one thread ran it */
  int slowest_rank, slowest_thread; /* the thread is negative if unknown */
  const char *slowest_host;         /* or NULL */

  bool distorted; /* its calls are so short that measuring them changes their time */
  struct sct_efficiency efficiency;
};

/* `length` is sct_run_length(), which takes a pass over all timers. */
struct sct_figures sct_figures_of(const struct sct_profile *profile, const struct sct_path *path,
                                  double length);

/* The seconds that shares of the run refer to. */
double sct_run_length(const struct sct_profile *profile);
/* True if timers ran within each other but nesting was not recorded, so self times are unknown. */
bool sct_lacks_nesting(const struct sct_profile *profile);
/* Measuring distorts a timer whose mean call takes fewer seconds than this. */
static inline double sct_distortion_limit(const struct sct_profile *profile) {
  return 10 * profile->run.pair_cost;
}

#endif
