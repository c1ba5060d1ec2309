/* The outermost parallel regions, and the threads that work in them. struct sct_hooks describes the
 * functions. Each thread tallies its times in a region by itself, so that a team writes to no
 * common memory. */
#ifndef SCT_CORE_RUNTIMES_REGIONS_H
#define SCT_CORE_RUNTIMES_REGIONS_H

#include "core/timers/thread.h"

#include <stdint.h>

void sct_observe_region_fork(struct sct_parallel_region *region, const void *code,
                             const struct sct_region_call *call);
void sct_observe_region_join(const struct sct_parallel_region *region, int threads);
void sct_observe_work_begin(const struct sct_parallel_region *region, bool first);
void sct_observe_work_end(void);
void sct_observe_thread_begin(bool works_with_caller);

/* Stops the slots in which a worker's time counts for the main thread's timers. */
void sct_worker_slots_end(struct sct_thread *self);

/* At least 1. */
int sct_largest_team(void);
/* The largest size that the teams reach in half of the time in regions, or 1 if there were none.
 * Teams of one thread are serial code, and do not count. */
int sct_usual_team(void);

void sct_team_size_clear(void);

#endif
