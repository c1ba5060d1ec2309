/* Clocks of what each thread does, which any other thread can read while it goes on.
 * core/runtimes/rank_state.h makes of them what the rank does. */
#ifndef SCT_CORE_TIMERS_ACTIVITY_H
#define SCT_CORE_TIMERS_ACTIVITY_H

#include "base/likely.h"
#include "core/timers/thread.h"

/* A clock is one word, so that a reader sees it whole. While it stands it holds twice its ticks.
 * While it runs it holds twice the time at which it would have been 0, plus 1. The same subtraction
 * turns either form into the other. */
static inline void sct_activity_toggle(struct sct_thread *self, enum sct_activity activity,
                                       uint64_t now) {
  _Atomic uint64_t *clock = &self->activity.clocks[activity];
  SCT_STORE(*clock, 2 * now + 1 - SCT_LOAD(*clock));
}

static inline bool sct_activity_runs(const struct sct_thread *thread, enum sct_activity activity) {
  return SCT_LOAD(thread->activity.clocks[activity]) & 1;
}

static inline int64_t sct_activity_ticks(const struct sct_thread *thread,
                                         enum sct_activity activity, uint64_t now) {
  uint64_t clock = SCT_LOAD(thread->activity.clocks[activity]);
  return (int64_t)(clock & 1 ? 2 * now + 1 - clock : clock) / 2;
}

/* For time that turns out only afterwards to have been of this activity. It may be negative. */
static inline void sct_activity_credit(struct sct_thread *self, enum sct_activity activity,
                                       int64_t ticks) {
  SCT_ADD(self->activity.clocks[activity],
          2 * (uint64_t)(sct_activity_runs(self, activity) ? -ticks : ticks));
}

static inline enum sct_activity sct_activity_in(const struct sct_thread *self,
                                                enum sct_thread_state state) {
  bool in_team = self->activity.in_team;
  if (state == SCT_STATE_MPI) return in_team ? SCT_IN_TEAM_MPI : SCT_IN_MPI;
  if (state == SCT_STATE_GPU) return SCT_AT_WORK;
  if (!in_team) return SCT_UNSEEN;
  return state == SCT_STATE_USEFUL ? SCT_AT_WORK : SCT_AT_BARRIER;
}

/* The one way for a thread to change its state. */
static inline void sct_activity_switch(struct sct_thread *self, enum sct_thread_state state,
                                       uint64_t now) {
  enum sct_activity from = self->activity.current, to = sct_activity_in(self, state);
  if (from != SCT_UNSEEN) sct_activity_toggle(self, from, now);
  if (to != SCT_UNSEEN) sct_activity_toggle(self, to, now);
  self->activity.current = to;
  SCT_STORE(self->state, state);
}

/* sct_activity_switch from useful work into MPI, and back. Outside a team only one clock moves. */
static inline void sct_activity_switch_mpi(struct sct_thread *self, bool enters, uint64_t now) {
  if (SCT_UNLIKELY(self->activity.in_team)) {
    sct_activity_switch(self, enters ? SCT_STATE_MPI : SCT_STATE_USEFUL, now);
    return;
  }
  sct_activity_toggle(self, SCT_IN_MPI, now);
  self->activity.current = enters ? SCT_IN_MPI : SCT_UNSEEN;
  SCT_STORE(self->state, enters ? SCT_STATE_MPI : SCT_STATE_USEFUL);
}

/* For a thread that begins or ends its part in a parallel region. */
static inline void sct_activity_set_in_team(struct sct_thread *self, bool in_team, uint64_t now) {
  self->activity.in_team = in_team;
  sct_activity_switch(self, SCT_LOAD(self->state), now);
}

/* For a thread that ends, maybe by being cancelled in the middle of a call. */
static inline void sct_activity_stop_all(struct sct_thread *thread, uint64_t now) {
  for (int activity = 0; activity < SCT_ACTIVITIES; activity++)
    if (sct_activity_runs(thread, activity)) sct_activity_toggle(thread, activity, now);
  thread->activity.in_team = false;
  thread->activity.polls = false;
  thread->activity.open_wait = 0;
  thread->activity.current = SCT_UNSEEN;
  SCT_STORE(thread->state, SCT_STATE_USEFUL);
}

#endif
