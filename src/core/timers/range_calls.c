#include "core/timers/range_calls.h"

#include "base/guard.h"
#include "core/metrics/events.h"
#include "core/metrics/growth.h"
#include "core/timers/lookup.h"
#include "core/timers/reset.h"
#include "core/timers/slow_path.h"
#include "core/timers/unlisted.h"

struct sct_slot *sct_range_look_up(struct sct_thread *self, const struct sct_range_name *name,
                                   struct sct_slot *around, bool *is_stale) {
  /* First, so that a change from here on makes the slot stale. */
  uint32_t generation = sct_registry.generation;
  struct sct_slot_key key = {.parent = around && around->depth + 1 < SCT_MAX_DEPTH ? around : NULL,
                             .timer = SCT_FIRST_RANGE - name->range,
                             .thread_number = sct_thread_number(self),
                             .context = sct_registry.context};
  struct sct_slot *slot = sct_slot_for(self, key, NULL);
  if (!slot) return NULL;
  slot->phase = (uint16_t)sct_hot.ask_phase();
  *is_stale = SCT_LOAD(slot->generation) != generation;
  if (!*is_stale) return slot;
  if (!slot->indexed) {
    /* Anew for each path, as a tick's length is not known when the run begins. */
    double tick = sct_tick_length();
    self->shortest_range = (int64_t)(SCT_SHORTEST_RANGE / (tick > 0 ? tick : 1e-9));
    slot->credit = (uint32_t)(SCT_CALLS_ON_CREDIT * self->shortest_range);
  }
  sct_slot_index(self, slot);
  SCT_STORE(self->has_timed, true);
  sct_growth_before_start(self);
  /* Before the look at resets, which uncache the slot after they have counted. */
  slot->generation = generation;
  if (sct_is_paused()) sct_slot_uncache(slot);
  sct_carry_out_reset(slot);
  return slot;
}

static uint64_t bring_totals_up_to_date(struct sct_thread *self) {
  sct_thread_read_events(self);
  uint64_t now = sct_now();
  sct_thread_settle(self, now);
  sct_book_awaited(self);
  return now;
}

void sct_range_begin_slowly(struct sct_thread *self, struct sct_slot *slot) {
  uint64_t now = bring_totals_up_to_date(self);
  sct_readings_mark_open(self);
  sct_range_link(self, slot);
  sct_own_slot_begin(slot, now);
}

void sct_range_begin_late(struct sct_thread *self, struct sct_range_call *call) {
  struct sct_slot *slot = call->slot, *outer = SCT_LOAD(self->open_range);
  int64_t missed = sct_coarse_now() - call->coarse_began - self->coarse_step;
  bool was_current = sct_range_slot_is_current(slot);
  SCT_ADD(slot->untimed_calls, (uint64_t)-1);
  sct_range_begin_timing(self, call, false);
  if (missed <= 0 || !was_current) return;
  int64_t sum = SCT_LOAD(slot->sum), began = SCT_LOAD(slot->origin) + sum;
  SCT_GUARD;
  began -= (int64_t)((double)missed * 1e-9 / sct_tick_length());
  /* The coarse clock may have been behind. */
  int64_t earliest = outer ? SCT_LOAD(outer->origin) + SCT_LOAD(outer->sum) : began;
  SCT_STORE(slot->origin, (began > earliest ? began : earliest) - sum);
}

void sct_range_end_slowly(struct sct_thread *self, const struct sct_range_call *call) {
  struct sct_slot *slot = call->slot;
  uint64_t now = bring_totals_up_to_date(self);
  sct_carry_out_reset(slot);
  int64_t before = SCT_LOAD(slot->sum);
  SCT_RELEASE(self->open_range, slot->shadowed);
  sct_own_slot_end(slot, now);
  if (slot->parent != call->around)
    sct_unlisted_call(self, call->around, SCT_LOAD(slot->sum) - before);
}
