/* From the totals of a rank's threads to the rank's own figures. */
#ifndef SCT_PROFILE_THREADS_H
#define SCT_PROFILE_THREADS_H

#include "profile/fold.h"

/* `sums` has the path's values on this rank alone, and is valid until the call returns. */
typedef void sct_path_visitor(int path, const struct sct_path *sums, void *data);
/* Visits the paths that the rank ran, in their order. */
void sct_each_path_of_rank(const struct sct_profile *profile, const struct sct_process *process,
                           sct_path_visitor *visit, void *data);

#endif
