/* The chain of work and messages that decided when a timeline ends. */
#ifndef SCT_ANALYSIS_TIMELINE_CRITICAL_PATH_H
#define SCT_ANALYSIS_TIMELINE_CRITICAL_PATH_H

#include "analysis/timeline/timeline.h"

/* A part of the path that stays on one rank. */
struct sct_leg {
  int rank;
  double begin, end;
  int arrow; /* the timeline's arrow that leads here from the leg before, or -1 for the first */
};
typedef SCT_ARRAY(struct sct_leg) sct_legs;

/* Goes back from the rank that ends last, and at each arrow that the rank waited for goes on with
 * its sender. The legs are in the order of time. Free their `at`. */
sct_legs sct_critical_path_of(const struct sct_timeline *timeline);

/* The seconds that the path stays on a rank. */
double sct_time_on_path(const sct_legs *path, int rank);

#endif
