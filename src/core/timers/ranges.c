#include "core/timers/ranges.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/metrics/events.h"
#include "core/metrics/growth.h"
#include "core/runtimes/corrections.h"
#include "core/timers/lookup.h"
#include "core/timers/slow_path.h"
#include "core/timers/unlisted.h"
#include "sources/clock.h"

static uint64_t bring_totals_up_to_date(struct sct_thread *self) {
  sct_thread_read_events(self);
  uint64_t now = sct_now();
  sct_thread_settle(self, now);
  sct_book_awaited(self);
  return now;
}

void sct_range_begin(int range) {
  if (range < 0 || range >= sct_stable_count(&sct_registry.ranges)) return;
  struct sct_thread *self = sct_thread_self();
  if (!self) return;
  sct_growth_before_start(self);
  struct sct_slot_key key = {.parent = sct_thread_innermost(self),
                             .timer = SCT_FIRST_RANGE - range,
                             .thread_number = sct_thread_number(self),
                             .context = sct_registry.context};
  /* As with the program's timers, only the outermost interval of a recursion counts. */
  for (struct sct_slot *open = SCT_LOAD(self->open_range); open; open = open->shadowed) {
    if (open->timer != key.timer) continue;
    open->recursion++;
    return;
  }
  if (key.parent && key.parent->depth + 1 >= SCT_MAX_DEPTH) key.parent = NULL;
  struct sct_slot *slot = sct_slot_for(self, key, NULL);
  if (!slot) return;
  sct_slot_index(self, slot);
  SCT_STORE(self->has_timed, true);
  slot->outer = sct_thread_top(self);
  slot->shadowed = SCT_LOAD(self->open_range);
  SCT_RELEASE(self->open_range, slot);
  sct_own_slot_begin(slot, bring_totals_up_to_date(self));
}

static void end_down_to(struct sct_thread *self, const struct sct_slot *staying) {
  uint64_t now = bring_totals_up_to_date(self);
  for (struct sct_slot *open; (open = SCT_LOAD(self->open_range)) != staying;) {
    const struct sct_slot *around =
        open->shadowed && open->shadowed->outer == open->outer ? open->shadowed : open->outer;
    int64_t before = SCT_LOAD(open->sum);
    sct_own_slot_end(open, now);
    if (around && !open->parent) sct_unlisted_call(self, around, SCT_LOAD(open->sum) - before);
    open->recursion = 0;
    SCT_RELEASE(self->open_range, open->shadowed);
  }
}

void sct_range_end(int range) {
  struct sct_thread *self = sct_hot.thread;
  struct sct_slot *open = self ? SCT_LOAD(self->open_range) : NULL;
  while (open && open->timer != SCT_FIRST_RANGE - range) open = open->shadowed;
  if (open && open->recursion)
    open->recursion--;
  else if (open)
    end_down_to(self, open->shadowed);
}

void sct_range_lost(int range) {
  if (range < 0 || range >= sct_stable_count(&sct_registry.ranges)) return;
  struct sct_timer_entry *entry = sct_timer_entry(SCT_FIRST_RANGE - range);
  entry->deleted = true;
  SCT_GUARD;
  sct_warn("range \"%.80s\" is not measured, as it ended on another thread than it began on",
           entry->name);
}

void sct_ranges_end_all(struct sct_thread *self) {
  if (SCT_LOAD(self->open_range)) end_down_to(self, NULL);
}
