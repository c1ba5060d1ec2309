/* Which timers the host had open while its devices idled. That is known only when the devices'
 * records come, so it is looked up among the threads' recent long calls and running timers. */
#include "core/gpu/ledger.h"

#include "core/timers/history.h"
#include "core/timers/slot_state.h"

#include <math.h>

bool sct_is_charged_with_idle_time(const struct sct_slot *slot) {
  return slot->timer != SCT_PROGRAM && slot->timer != SCT_WORKER;
}

/* Its spans are without the pauses, as the lengths of calls are. */
struct charging {
  struct sct_span passed;
  const sct_spans *active;
  int64_t *before;  /* the length of the active spans before each, and then of all */
  int64_t earliest; /* no call that ended before this matters. It is with the pauses */
  const struct sct_clock_pair *clocks;
  sct_idle_charger *charge;
};

static int64_t active_until(const struct charging *job, int64_t time) {
  size_t at = sct_first_reaching(job->active, time);
  bool inside = at < job->active->count && job->active->at[at].start < time;
  return job->before[at] + (inside ? time - job->active->at[at].start : 0);
}

static void charge_call(const struct charging *job, const struct sct_slot *slot, uint64_t end,
                        int64_t ticks) {
  if (!sct_is_charged_with_idle_time(slot) || end < sct_timer_entry(slot->timer)->reset_at) return;
  struct sct_span call = {
      .end = sct_without_pauses(job->clocks, sct_nanoseconds_at(job->clocks, end))};
  call.start = call.end - llround((double)ticks * job->clocks->per_tick);
  int64_t looked_up = sct_span_overlap(call, job->passed),
          active = active_until(job, call.end) - active_until(job, call.start);
  if (looked_up || active) job->charge(slot, looked_up, looked_up - active);
}

/* Returns the late activity that lies before the calls which the thread remembers. */
static int64_t charge_ended_calls(const struct charging *job, const struct sct_thread *thread) {
  const struct sct_recent_calls *recent = SCT_ACQUIRE(thread->recent_calls);
  int64_t reached = job->clocks->nanoseconds;
  for (uint64_t i = recent ? SCT_ACQUIRE(recent->count) : 0; i-- > 0;) {
    const struct sct_recent_entry *entry = &recent->ring[i & (recent->size - 1)];
    const struct sct_slot *slot = SCT_LOAD(entry->operation) ? NULL : SCT_LOAD(entry->slot);
    uint64_t end = SCT_LOAD(entry->end);
    int64_t ticks = SCT_LOAD(entry->ticks), ended = sct_nanoseconds_at(job->clocks, end);
    /* The thread goes on, and overwrites the oldest. */
    if (SCT_ACQUIRE(recent->count) >= i + recent->size ||
        !sct_knows_pauses_since(job->clocks, ended)) {
      reached = sct_without_pauses(job->clocks, reached);
      return active_until(job, reached < job->passed.start ? reached : job->passed.start);
    }
    if (ended < job->earliest) break;
    if (slot) charge_call(job, slot, end, ticks);
    reached = ended;
  }
  return 0;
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

int64_t sct_charge_idle_time(struct sct_span passed, sct_spans *active,
                             const struct sct_clock_pair *clocks, sct_idle_charger *charge) {
  SCT_SORT(*active, order_spans);
  bool has_late = active->count && active->at->start < passed.start;
  struct charging job = {.passed = sct_span_without_pauses(clocks, passed),
                         .active = active,
                         .before = sct_alloc(active->count + 1, sizeof *job.before),
                         .earliest = has_late ? active->at->start : passed.start,
                         .clocks = clocks,
                         .charge = charge};
  for (size_t i = 0; i < active->count; i++) {
    active->at[i] = sct_span_without_pauses(clocks, active->at[i]);
    job.before[i + 1] = job.before[i] + active->at[i].end - active->at[i].start;
  }
  int64_t not_taken_back = 0;
  SCT_EACH_THREAD (thread) {
    int64_t missed = charge_ended_calls(&job, thread);
    if (missed > not_taken_back) not_taken_back = missed;
    charge_running_calls(&job, thread);
  }
  free(job.before);
  return not_taken_back;
}
