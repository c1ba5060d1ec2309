/* Moves a thread between useful work, MPI and the other states whose time is kept apart. */
#ifndef SCT_CORE_RUNTIMES_STATE_CHANGE_H
#define SCT_CORE_RUNTIMES_STATE_CHANGE_H

#include "base/likely.h"
#include "core/metrics/events.h"
#include "core/metrics/totals.h"
#include "core/runtimes/corrections.h"
#include "core/timers/activity.h"
#include "sources/clock.h"

static inline bool sct_state_change_reads_only_counter(void) {
  return SCT_LIKELY(sct_clock == SCT_CLOCK_TSC) && SCT_LIKELY(!SCT_LOAD(sct_counting_useful_work));
}

SCT_ALWAYS_INLINE uint64_t sct_change_state_at(struct sct_thread *self, enum sct_thread_state state,
                                               uint64_t now) {
  enum sct_thread_state previous = SCT_LOAD(self->state);
  int64_t ticks = (int64_t)(now - SCT_LOAD(self->since));
  sct_thread_settle(self, now);
  sct_activity_switch(self, state, now);
  if (SCT_LOAD(self->activity.corrections[SCT_BARRIER_FOR_MPI]) &&
      sct_activity_in(self, previous) == SCT_AT_BARRIER)
    sct_correct_barrier(self, sct_metric_of_state(previous), ticks);
  return now;
}

uint64_t sct_change_state_slowly(struct sct_thread *self, enum sct_thread_state state);

/* Returns the time of the change. Unlike sct_observe_enter, it marks no timer for the new state. */
SCT_ALWAYS_INLINE uint64_t sct_change_state(struct sct_thread *self, enum sct_thread_state state) {
  return SCT_LIKELY(sct_state_change_reads_only_counter())
             ? sct_change_state_at(self, state, sct_counter())
             : sct_change_state_slowly(self, state);
}

#endif
