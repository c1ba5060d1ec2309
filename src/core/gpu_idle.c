#include "core/gpu_idle.h"

#include "core/history.h"
#include "core/slot_state.h"
#include "sources/clock.h"

#include <math.h>

struct sct_clock_pair sct_pair_clocks(void) {
  double per_tick = 1e9 * sct_tick_length();
  uint64_t nanoseconds = sct_monotonic_ns();
  return (struct sct_clock_pair){sct_clock == SCT_CLOCK_MONOTONIC ? nanoseconds : sct_now(),
                                 (int64_t)nanoseconds, per_tick};
}

uint64_t sct_ticks_at(const struct sct_clock_pair *clocks, int64_t nanoseconds) {
  return clocks->ticks +
         (uint64_t)llround((double)(nanoseconds - clocks->nanoseconds) / clocks->per_tick);
}

static int64_t nanoseconds_at(const struct sct_clock_pair *clocks, uint64_t ticks) {
  return clocks->nanoseconds + llround((double)(int64_t)(ticks - clocks->ticks) * clocks->per_tick);
}

struct charging {
  struct sct_span passed;
  const sct_spans *active;
  int64_t *before; /* the length of the active spans before each, and then of all */
  const struct sct_clock_pair *clocks;
  void (*charge)(const struct sct_slot *slot, int64_t nanoseconds);
};

static int64_t active_until(const struct charging *job, int64_t time) {
  size_t at = sct_first_reaching(job->active, time);
  bool inside = at < job->active->count && job->active->at[at].start < time;
  return job->before[at] + (inside ? time - job->active->at[at].start : 0);
}

static void charge_call(const struct charging *job, const struct sct_slot *slot, uint64_t end,
                        int64_t ticks) {
  if (slot->timer == SCT_PROGRAM || slot->timer == SCT_WORKER ||
      end < sct_timer_entry(slot->timer)->reset_at)
    return;
  struct sct_span call = {nanoseconds_at(job->clocks, end - (uint64_t)ticks),
                          nanoseconds_at(job->clocks, end)};
  int64_t idle = sct_span_overlap(call, job->passed) -
                 (active_until(job, call.end) - active_until(job, call.start));
  if (idle) job->charge(slot, idle);
}

static void charge_ended_calls(const struct charging *job, const struct sct_thread *thread,
                               int64_t earliest) {
  const struct sct_recent_calls *recent = SCT_ACQUIRE(thread->recent_calls);
  for (uint64_t i = recent ? SCT_ACQUIRE(recent->count) : 0; i-- > 0;) {
    const struct sct_recent_entry *entry = &recent->ring[i % SCT_RECENT_CALLS];
    const struct sct_slot *slot = SCT_LOAD(entry->operation) ? NULL : SCT_LOAD(entry->slot);
    uint64_t end = SCT_LOAD(entry->end);
    int64_t ticks = SCT_LOAD(entry->ticks);
    /* The thread goes on, and overwrites the oldest. */
    if (SCT_ACQUIRE(recent->count) >= i + SCT_RECENT_CALLS ||
        nanoseconds_at(job->clocks, end) < earliest)
      return;
    if (slot) charge_call(job, slot, end, ticks);
  }
}

static void charge_running_calls(const struct charging *job, const struct sct_thread *thread) {
  for (int i = 0; i < sct_stable_count(&thread->slots); i++) {
    const struct sct_slot *slot = sct_stable_at(&thread->slots, i, sizeof *slot);
    if (!sct_slot_is_running(slot)) continue;
    struct sct_slot_state state = sct_slot_state_of(slot);
    if (state.running) charge_call(job, slot, state.now, state.running_for);
  }
}

static int order_spans(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_span *)left)->start, ((const struct sct_span *)right)->start);
}

void sct_charge_idle_time(struct sct_span passed, sct_spans *active,
                          const struct sct_clock_pair *clocks,
                          void (*charge)(const struct sct_slot *slot, int64_t nanoseconds)) {
  SCT_SORT(*active, order_spans);
  struct charging job = {passed, active, sct_alloc(active->count + 1, sizeof *job.before), clocks,
                         charge};
  for (size_t i = 0; i < active->count; i++)
    job.before[i + 1] = job.before[i] + active->at[i].end - active->at[i].start;
  int64_t earliest =
      active->count && active->at->start < passed.start ? active->at->start : passed.start;
  SCT_EACH_THREAD (thread) {
    charge_ended_calls(&job, thread, earliest);
    charge_running_calls(&job, thread);
  }
  free(job.before);
}
