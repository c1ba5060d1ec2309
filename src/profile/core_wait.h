/* How long one rank waited for a core. Whether that is a cause of loss is for the diagnosis. */
#ifndef SCT_PROFILE_CORE_WAIT_H
#define SCT_PROFILE_CORE_WAIT_H

#include "profile/own_time.h"

int sct_running_threads(const struct sct_process *process);

/* Fills in `core_wait`, `starved` and `runnable_ranks` of a class that holds this rank alone.
 * `program` is the rank's "(program)", or NULL. */
void sct_count_core_wait(struct sct_rank_class *rank_class, const struct sct_process *process,
                         const struct sct_rank_path *program);

#endif
