#include "core/timers/unlisted.h"

#include "core/timers/slot_state.h"
#include "sources/clock.h"

/* For NULL, on "(program)". */
static void book(struct sct_thread *self, const struct sct_slot *slot, double seconds) {
  sct_tallies_book(&self->tallies, slot, SCT_UNLISTED_TIME, seconds);
}

void sct_unlisted_call(struct sct_thread *self, const struct sct_slot *around, int64_t ticks) {
  if (ticks <= 0 || around->thread != self) return;
  double seconds = (double)ticks * sct_tick_length();
  book(self, around, seconds);
  if (around->thread_number == SCT_SERIAL_PHASE) book(self, NULL, -seconds);
}

/* Of a team's timers, the calls of the main thread stand for those of all. */
static bool is_part_of_parent(const struct sct_slot *slot) {
  return slot->parent ? slot->parent->thread == slot->thread
                      : slot->thread_number == SCT_SERIAL_PHASE;
}

void sct_unlisted_by_reset(int timer) {
  struct sct_thread *self = sct_records_paths() ? sct_active_thread() : NULL;
  if (!self) return;
  SCT_EACH_SLOT (slot, sct_timer_entry(timer))
    if (is_part_of_parent(slot)) book(self, slot->parent, sct_seconds(sct_slot_state_of(slot).sum));
  if (!SCT_LOAD(sct_timer_entry(timer)->has_children)) return;
  SCT_EACH_THREAD (thread) {
    for (int i = 0; i < sct_stable_count(&thread->slots); i++) {
      const struct sct_slot *child = sct_stable_at(&thread->slots, i, sizeof *child);
      if (child->parent && child->parent->timer == timer && is_part_of_parent(child))
        book(self, child->parent, -sct_seconds(sct_slot_state_of(child).sum));
    }
  }
}
