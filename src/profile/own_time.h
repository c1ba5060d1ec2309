/* How one rank's time on each path splits into work, waiting and file I/O. */
#ifndef SCT_PROFILE_OWN_TIME_H
#define SCT_PROFILE_OWN_TIME_H

#include "profile/process.h"

/* One rank's time on a path, with the children's. */
struct sct_rank_path {
  int path;
  double calls, time;
  double mpi; /* NAN if the rank was not observed */
  double mpi_io, ideal_wait, unfollowed_wait, io;
  bool beside_main; /* it ran in the parallel phase, where its calls need not hold the rank up */
  double useful, instructions; /* of all its threads */
};
typedef SCT_ARRAY(struct sct_rank_path) sct_rank_paths;

struct sct_rank_path sct_rank_path_of(int path, const struct sct_path *sums);

struct sct_split {
  double work, wait, ideal_wait, unfollowed_wait, io;
};
/* With the path's children. */
struct sct_split sct_split_of(const struct sct_rank_path *own);
/* For each of `paths`, without its children. `program` is sct_profile_program(). To be freed. */
struct sct_split *sct_own_splits(const struct sct_profile *profile, const sct_rank_paths *paths,
                                 int program);

/* How many threads of a rank wanted a core. */
int sct_running_threads(const struct sct_process *process);

/* Fills in `core_wait`, `starved` and `runnable_ranks` of a class that holds this rank alone, for
 * the diagnosis to judge. `program` is the rank's "(program)", or NULL. */
void sct_count_core_wait(struct sct_rank_class *rank_class, const struct sct_process *process,
                         const struct sct_rank_path *program);

#endif
