/* Each thread keeps a running total of every metric that it has measured. Times are in ticks. */
#ifndef SCT_CORE_METRICS_TOTALS_H
#define SCT_CORE_METRICS_TOTALS_H

#include "base/likely.h"
#include "core/metrics/readings.h"
#include "core/timers/registry.h"
#include "core/timers/thread.h"

void sct_thread_use_metric(struct sct_thread *self, int metric);

/* For an amount from which the pauses have been taken out, once the open timers are marked. */
static inline void sct_thread_add_marked(struct sct_thread *self, int metric, double amount) {
  if (SCT_UNLIKELY(!self->uses[metric])) sct_thread_use_metric(self, metric);
  SCT_ADD(self->totals[metric], amount);
}

/* The same if they may not be. */
static inline void sct_thread_add_measured(struct sct_thread *self, int metric, double amount) {
  sct_readings_mark_open(self);
  sct_thread_add_marked(self, metric, amount);
}

/* Adds to a metric in the calling thread's open timers, unless measuring is paused. */
static inline void sct_thread_add(struct sct_thread *self, int metric, double amount) {
  if (SCT_LIKELY(!sct_is_paused())) sct_thread_add_measured(self, metric, amount);
}

/* Compares and exchanges in one step as far as this thread's signal handlers can tell. No other
 * thread writes the total, so x86 can do without the lock prefix, which is most of the cost. */
static inline bool sct_exchange_own(_Atomic double *total, double expected, double desired) {
#ifdef __x86_64__
  double found;
  __asm__ volatile("cmpxchgq %3, %1"
                   : "=a"(found), "+m"(*total)
                   : "0"(expected), "r"(desired)
                   : "cc");
  return found == expected;
#else
  return atomic_compare_exchange_weak(total, &expected, desired);
#endif
}

/* Like sct_thread_add_measured, but it loses nothing if a signal handler adds meanwhile. */
static inline void sct_thread_add_reentrant(struct sct_thread *self, int metric, int64_t amount) {
  if (SCT_UNLIKELY(!amount)) return;
  if (SCT_UNLIKELY(!self->uses[metric])) sct_thread_use_metric(self, metric);
  sct_readings_mark_open(self);
  double total;
  do total = SCT_LOAD(self->totals[metric]);
  while (SCT_UNLIKELY(!sct_exchange_own(&self->totals[metric], total, total + (double)amount)));
}

/* Adds the time that the calling thread has been in its state to that state's total. */
static inline void sct_thread_settle(struct sct_thread *self, uint64_t now) {
  enum sct_thread_state state = SCT_LOAD(self->state);
  int64_t paused = sct_paused_ticks(now);
  int64_t ticks = (int64_t)(now - SCT_LOAD(self->since)) - (paused - SCT_LOAD(self->paused_before));
  SCT_STORE(self->paused_before, paused);
  SCT_STORE(self->since, now);
  if (state == SCT_STATE_USEFUL || ticks < 0) return;
  ticks = sct_ticks_since_reset(ticks, now);
  sct_thread_add_measured(self, sct_metric_of_state(state), (double)ticks);
  if (state == SCT_STATE_MPI && SCT_LOAD(self->in_region))
    sct_thread_add_measured(self, SCT_REGION_MPI_TIME, (double)ticks);
}

/* When a counter is created. Without call paths, the main thread's open timers are on no stack
 * where workers could find them, until it calls this. */
void sct_team_counts_prepare(int metric);

/* For any thread but the main one. */
void sct_team_counts_add(struct sct_thread *self, int metric, double amount);

#endif
