/* Folding the threads of one rank. */
#ifndef SCT_PROFILE_THREADS_H
#define SCT_PROFILE_THREADS_H

#include "profile/process.h"

/* A rank's rows and shares on one path. */
struct sct_path_rows {
  const struct sct_process *process;
  const struct sct_row *rows, *shares;
  size_t row_count, share_count;
};

/* The time of each thread in the children of each path, for self times. */
struct sct_children {
  struct sct_map first_of_path;
  SCT_ARRAY(struct sct_child_time) times;
};
struct sct_children sct_children_of(const struct sct_profile *profile,
                                    const struct sct_process *process);
void sct_children_free(struct sct_children *children);

/* The path's values on this rank alone. The caller frees its tallies. */
struct sct_path sct_fold_threads(const struct sct_path_rows *own,
                                 const struct sct_children *children);

/* The rank's inputs to the efficiencies, if it was observed. */
struct sct_usage sct_usage_of(const struct sct_path_rows *own);

#endif
