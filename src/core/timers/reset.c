#include "core/timers/reset.h"

#include "core/metrics/events.h"
#include "core/timers/history.h"
#include "core/timers/unlisted.h"
#include "sources/clock.h"

void sct_carry_out_reset(struct sct_slot *slot) {
  const struct sct_timer_entry *timer = sct_timer_entry(slot->timer);
  uint32_t resets = timer->resets;
  if (SCT_LOAD(slot->resets) == resets) return;
  int64_t started = SCT_LOAD(slot->origin) + SCT_LOAD(slot->sum);
  int64_t reset_at = (int64_t)timer->reset_at;
  SCT_STORE(slot->sum, 0);
  SCT_RELEASE(slot->origin, started > reset_at ? started : reset_at);
  if (timer->paused_at_reset > SCT_LOAD(slot->paused_before))
    SCT_STORE(slot->paused_before, timer->paused_at_reset);
  sct_slot_forget_calls(slot);
  SCT_STORE(slot->last, 0);
  if (sct_slot_is_range(slot)) SCT_STORE(slot->untimed_calls, 0);
  SCT_STORE(slot->sequence, SCT_LOAD(slot->sequence) & 1);
  sct_readings_reset(slot);
  sct_history_reset(slot);
  SCT_RELEASE(slot->resets, resets);
}

void sct_reset_slots(int timer, uint64_t now) {
  struct sct_timer_entry *entry = sct_timer_entry(timer);
  SCT_EACH_SLOT (slot, entry) {
    if (!sct_slot_is_running(slot)) continue;
    if (slot->thread == sct_hot.thread && slot->thread->counting) {
      sct_thread_read_events(slot->thread);
      sct_thread_settle(slot->thread, sct_now());
      sct_readings_prepare(slot);
    }
    sct_readings_note_reset(slot);
  }
  entry->reset_at = now;
  entry->paused_at_reset = sct_paused_ticks(entry->reset_at);
  entry->resets++;
  /* A thread that caches its slot looks at `resets` afterwards, so one of us sees the other. */
  SCT_EACH_SLOT (slot, entry) atomic_fetch_or(&slot->generation, SCT_UNCACHED);
}

void sct_reset_one(int timer) {
  struct sct_timer_entry *entry = sct_timer_entry(timer);
  /* The workers' slots stay, as the timers around this one need them. */
  if (entry->slots && sct_registry.worker.slots) entry->reset_alone = true;
  sct_tallies_reset(timer);
  sct_unlisted_by_reset(timer);
  sct_reset_slots(timer, sct_now());
}

void sct_reset_timers(void) {
  /* One instant for all timers, so that no child comes out longer than its parent. */
  uint64_t now = sct_now();
  SCT_EACH_LIVE_TIMER (timer) {
    sct_reset_slots(timer, now);
    sct_timer_entry(timer)->reset_alone = false;
  }
  for (int range = 0; range < sct_stable_count(&sct_registry.ranges); range++)
    sct_reset_slots(SCT_FIRST_RANGE - range, now);
  sct_reset_slots(SCT_WORKER, now);
  sct_reset_slots(SCT_PROGRAM, now);
  sct_registry.all_reset_at = now;
  sct_registry.paused_at_all_reset = sct_paused_ticks(now);
  sct_tallies_reset(SCT_EVERY_TIMER);
}
