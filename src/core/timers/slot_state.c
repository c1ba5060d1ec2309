#include "core/timers/slot_state.h"

#include "core/timers/registry.h"
#include "sources/clock.h"

static int64_t at_least_zero(int64_t ticks) { return ticks > 0 ? ticks : 0; }

struct sct_slot_state sct_slot_state_of(const struct sct_slot *slot) {
  const struct sct_timer_entry *timer = sct_timer_entry(slot->timer);
  struct sct_slot_state state = {.reset_pending = SCT_ACQUIRE(slot->resets) != timer->resets};
  uint64_t sequence;
  int64_t origin, paused_before;
  /* A thread that keeps overtaking us has intervals too short to matter. */
  int tries = 1000;
  do {
    state.now = sct_now();
    sequence = SCT_ACQUIRE(slot->sequence);
    origin = SCT_ACQUIRE(slot->origin);
    paused_before = SCT_ACQUIRE(slot->paused_before);
    state.sum = SCT_ACQUIRE(slot->sum);
    int64_t short_min = SCT_ACQUIRE(slot->short_min), short_max = SCT_ACQUIRE(slot->short_max);
    state.min = SCT_ACQUIRE(slot->min);
    state.max = SCT_ACQUIRE(slot->max);
    if (short_min != INT32_MAX && short_min < state.min) state.min = short_min;
    if (short_max > state.max) state.max = short_max;
  } while (sequence != SCT_ACQUIRE(slot->sequence) && --tries);
  state.running = sequence & 1;
  state.calls = (sequence + 1) / 2;
  if (sct_slot_is_range(slot) && !state.reset_pending)
    state.untimed_calls = SCT_LOAD(slot->untimed_calls);
  if (state.reset_pending) {
    int64_t started = origin + state.sum, reset_at = (int64_t)timer->reset_at;
    origin = started > reset_at ? started : reset_at;
    if (timer->paused_at_reset > paused_before) paused_before = timer->paused_at_reset;
    state.calls = state.running;
    state.sum = state.max = 0;
    state.min = INT64_MAX;
  }
  origin += sct_paused_ticks(state.now) - paused_before;
  /* An interval that lies wholly in a pause is no call. */
  if (state.running && sct_is_paused() && (int64_t)state.now - origin <= state.sum) {
    state.running = false;
    state.calls--;
  }
  state.shortest_ended = at_least_zero(state.min);
  state.running_for = state.running ? at_least_zero((int64_t)state.now - origin - state.sum) : 0;
  state.sum = at_least_zero(state.sum + state.running_for);
  if (state.running && state.running_for < state.min) state.min = state.running_for;
  if (state.running_for > state.max) state.max = state.running_for;
  state.min = state.calls ? at_least_zero(state.min) : 0;
  return state;
}
