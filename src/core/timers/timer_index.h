/* Finds timers by name without a lock: SCT_SCOPE asks on every call, from any thread. */
#ifndef SCT_CORE_TIMERS_TIMER_INDEX_H
#define SCT_CORE_TIMERS_TIMER_INDEX_H

#include <stdatomic.h>

/* All zeros is an empty one. */
struct sct_timer_index {
  _Atomic(struct sct_timer_table *) table;
};

/* The handle that was last put under `name`, or -1. */
int sct_timer_index_get(const struct sct_timer_index *index, const char *name);
/* One thread at a time, inside sct_try(). `name` must outlive the index. */
void sct_timer_index_put(struct sct_timer_index *index, const char *name, int timer);
void sct_timer_index_free(struct sct_timer_index *index);

#endif
