/* Moves a thread between useful work, MPI and the other states whose time is kept apart. */
#ifndef SCT_CORE_STATE_CHANGE_H
#define SCT_CORE_STATE_CHANGE_H

#include "core/events.h"
#include "core/totals.h"
#include "sources/clock.h"

static inline bool sct_state_change_reads_only_counter(void) {
  return sct_clock == SCT_CLOCK_TSC && !SCT_LOAD(sct_counting_useful_work);
}

static inline uint64_t sct_change_state_at(struct sct_thread *self, enum sct_thread_state state,
                                           uint64_t now) {
  sct_thread_settle(self, now);
  SCT_STORE(self->state, state);
  return now;
}

uint64_t sct_change_state_slowly(struct sct_thread *self, enum sct_thread_state state);

/* Returns the time of the change. Unlike sct_observe_enter, it marks no timer for the new state. */
static inline uint64_t sct_change_state(struct sct_thread *self, enum sct_thread_state state) {
  return __builtin_expect(sct_state_change_reads_only_counter(), 1)
             ? sct_change_state_at(self, state, sct_counter())
             : sct_change_state_slowly(self, state);
}

#endif
