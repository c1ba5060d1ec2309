/* From what each thread did to one rank's inputs of the POP efficiencies. */
#ifndef SCT_PROFILE_USAGE_H
#define SCT_PROFILE_USAGE_H

#include "profile/fold.h"

/* `totals` are those of one path, with the phases apart, and `time` is the rank's on it. The result
 * has 0 CPUs if the rank was not observed. */
struct sct_usage sct_usage_of(const struct sct_process *process, const sct_totals *totals,
                              double time);

/* The CPUs that a rank counts as, in a timer whose regions took `region_time`, or `thread_time`
 * over their teams: as many as its usual team has threads, or the mean team there if that is more.
 */
int sct_cpus_of_teams(const struct sct_process *process, double region_time, double thread_time);

/* For one rank's usage whose sums also cover threads beyond its CPUs, from larger teams. Scales
 * them to fit, which leaves every ratio of two as it is. Sets `outside_max`. */
void sct_usage_fit(struct sct_usage *usage, double extra_thread_time);

#endif
