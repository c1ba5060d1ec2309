/* The outermost parallel regions, by timer and place in the code. The main thread numbers them as
 * it opens them. Each thread keeps its times in a region under that number in an array of its own,
 * so that a team writes to no common memory. */
#ifndef SCT_CORE_RUNTIMES_REGIONS_H
#define SCT_CORE_RUNTIMES_REGIONS_H

#include "core/timers/thread.h"

enum {
  SCT_NO_REGION = -1,
  SCT_MOST_REGIONS = 4096, /* after these, the new ones of a timer share one entry */
};

/* Times are in ticks. */
enum sct_region_sum {
  /* Of the whole region, in the main thread's entry. */
  SCT_FORKS,
  SCT_FORK_TO_JOIN,
  SCT_FORK_TO_JOIN_OF_TEAM,
  SCT_MPI_AT_JOIN, /* as SCT_JOIN_MPI_TIME */
  /* Of one thread. The rest of its time was spent waiting. */
  SCT_WORK_USEFUL,
  SCT_WORK_MPI,
  SCT_WORK_OVERHEAD,
  SCT_WORK_GPU_WAIT,
  SCT_REGION_SUMS
};

struct sct_region_entry {
  /* Only the main thread's entries have these three. */
  const struct sct_slot *slot; /* the innermost timer at the fork, or NULL */
  const void *code;            /* NULL for all that found no room */
  atomic_int team;             /* the largest */
  /* Only the thread writes `all`. A reset copies it to `voided`, which readers take off. */
  _Atomic int64_t all[SCT_REGION_SUMS], voided[SCT_REGION_SUMS];
};

/* NULL if the thread has not worked in it or in a later one. */
static inline struct sct_region_entry *sct_region_entry(const struct sct_thread *thread,
                                                        int number) {
  if (number < 0 || number >= sct_stable_count(&thread->regions)) return NULL;
  return sct_stable_at(&thread->regions, number, sizeof(struct sct_region_entry));
}

/* For the main thread, at the fork and the join. SCT_NO_REGION, after a warning, if memory ran out.
 */
int sct_region_number(struct sct_thread *self, const struct sct_slot *slot, const void *code);
void sct_region_count(struct sct_thread *self, int number, uint64_t ticks, int threads,
                      int64_t mpi_at_join);

/* A region that was open at sct_reset_all is left out, as its threads' times cannot be cut there.
 */
static inline int sct_region_since_reset(const struct sct_parallel_region *region) {
  return region->forked < SCT_LOAD(sct_registry.all_reset_at) ? SCT_NO_REGION : region->number;
}

/* Around a thread's work. Its totals must be settled at `now`. `delay` is the time since the fork.
 */
void sct_region_work_begin(struct sct_thread *self, const struct sct_parallel_region *region,
                           uint64_t now, int64_t delay);
void sct_region_work_end(struct sct_thread *self, uint64_t now);

/* `timer` is as for sct_reset_covers. */
void sct_regions_reset(int timer);

#endif
