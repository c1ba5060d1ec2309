/* The part of struct sct_hooks for OpenMP's teams and other threads. */
#ifndef SCT_HOOKS_THREADS_H
#define SCT_HOOKS_THREADS_H

#include "base/position.h"

#include <stdbool.h>
#include <stdint.h>

/* The OpenMP runtime's queries, for when libsct's weak references came up empty. */
struct sct_openmp_queries {
  int (*level)(void);
  int (*thread_number)(void);
  int (*ancestor_number)(int level);
  int (*max_threads)(void);
};

/* An outermost parallel region. The caller keeps it from region_fork to region_join. */
struct sct_parallel_region {
  struct sct_slot *timer; /* the innermost that is open, which may be a range */
  struct sct_thread *opener;
  struct sct_tally *tally;
  const struct sct_fork_point *fork_point; /* for the stacks of its samples, or NULL */
  uint64_t forked;
};

/* What a worker does in a team that is not measured, but only sampled. */
enum sct_assistant { SCT_NO_ASSISTANT, SCT_ASSISTING, SCT_IDLE_ASSISTANT };

/* Where a region is opened. If the function of `position` returns before the region ends, then
 * `returns_to` is the address after the program's own call, and else NULL. */
struct sct_region_call {
  struct sct_position position;
  const void *returns_to;
};

struct sct_thread_hooks {
  void (*use_openmp)(const struct sct_openmp_queries *queries);

  /* Outermost parallel regions only. The opening thread calls region_fork and region_join. Every
   * thread of the team, the opener too, brackets its implicit task with work_begin(region, true)
   * and work_end, which must come before the closing barrier; a task that it runs in that barrier
   * goes between work_begin(region, false) and work_end. `code` is an address that stands for the
   * region. It and `call` may be NULL. */
  void (*region_fork)(struct sct_parallel_region *region, const void *code,
                      const struct sct_region_call *call);
  void (*region_join)(const struct sct_parallel_region *region, int threads);
  void (*work_begin)(const struct sct_parallel_region *region, bool first);
  void (*work_end)(void);

  /* Adds the events of the calling thread, which is not OpenMP's, to "(program)" when it ends. One
   * that `works_with_caller` is in a library's pool, and has work only while the library's caller
   * has. */
  void (*thread_begin)(bool works_with_caller);

  /* For teams that are not measured, as nested ones. sampled_timer is where a sample of the calling
   * thread would go. A worker passes assist what that gave the thread that opened the region. */
  const void *(*sampled_timer)(void);
  void (*assist)(const void *timer, enum sct_assistant role);
};

#endif
