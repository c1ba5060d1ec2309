/* From what each thread did to one rank's inputs of the POP efficiencies. */
#ifndef SCT_PROFILE_POP_INPUTS_H
#define SCT_PROFILE_POP_INPUTS_H

#include "profile/fold.h"

/* `totals` are those of one path, with the phases apart, and `time` is the rank's on it. The result
 * has 0 CPUs if the rank was not observed. */
struct sct_pop_inputs sct_pop_inputs_of(const struct sct_process *process, const sct_totals *totals,
                                        double time);

/* Whether so much of a rank's `mpi` in `time` has no known cause that serialisation and transfer
 * cannot be told apart. */
static inline bool sct_is_too_unfollowed(double unfollowed, double mpi, double time) {
  return unfollowed > 0.25 * mpi && unfollowed > 0.05 * time;
}

/* The CPUs that a rank counts as where its regions took `region_time`, or `thread_time` over their
 * teams: as many as its usual team has threads, or the `largest` team there if that prevails. */
int sct_cpus_of_teams(const struct sct_process *process, int largest, double region_time,
                      double thread_time);

/* `sums` has the path's values on this rank alone, and is valid until the call returns. */
typedef void sct_path_visitor(int path, const struct sct_path *sums, void *data);
/* Visits the paths that the rank ran, in their order. */
void sct_each_path_of_rank(const struct sct_profile *profile, const struct sct_process *process,
                           sct_path_visitor *visit, void *data);

#endif
