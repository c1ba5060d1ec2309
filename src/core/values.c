/* Reading, resetting and deleting timers while the program runs. */
#include "sct.h"

#include "clock/clock.h"
#include "core/operations.h"
#include "core/readings.h"
#include "core/slow_path.h"

/* The slots of a timer that count for the caller: those of its lane, in the current context. */
struct selection {
  const struct sct_timer_entry *entry;
  int lane, context;
};

static bool select_slots(struct selection *selection, int timer, const char *caller) {
  selection->entry = sct_checked_timer(timer, caller);
  struct sct_thread *self = selection->entry ? sct_thread_self() : NULL;
  if (!self) return false;
  selection->lane = sct_thread_lane(self);
  selection->context = sct_registry.context;
  return true;
}

static bool is_selected(const struct selection *selection, const struct sct_slot *slot) {
  return slot->lane == selection->lane && slot->context == selection->context;
}

double sct_val(int timer) {
  struct selection selection;
  if (!select_slots(&selection, timer, "sct_val")) return 0;
  int64_t ticks = 0;
  SCT_EACH_SLOT (slot, selection.entry)
    if (is_selected(&selection, slot)) ticks += sct_slot_sample(slot).sum;
  return (double)ticks * sct_tick_length();
}

double sct_last_dt(int timer) {
  struct selection selection;
  if (!select_slots(&selection, timer, "sct_last_dt")) return 0;
  int64_t ticks = 0, latest = INT64_MIN;
  SCT_EACH_SLOT (slot, selection.entry) {
    int64_t touched = SCT_LOAD(slot->origin) + SCT_LOAD(slot->sum);
    if (!is_selected(&selection, slot) || SCT_LOAD(slot->last) <= 0 || touched < latest) continue;
    latest = touched;
    ticks = SCT_LOAD(slot->last);
  }
  return (double)ticks * sct_tick_length();
}

double sct_event(int timer, const char *event) {
  struct selection selection;
  if (!select_slots(&selection, timer, "sct_event") || !event) return 0;
  int counter = sct_registry_find_counter(event);
  if (counter < 0) return 0;
  if (sct_hot.thread->reads_events) sct_totals_read_events(sct_hot.thread);
  double sum = 0, seconds = 0;
  SCT_EACH_SLOT (slot, selection.entry) {
    if (!is_selected(&selection, slot)) continue;
    struct sct_sample sample = sct_slot_sample(slot);
    sum += sct_readings_tally(slot, &sample, counter).sum;
    seconds += (double)sample.sum * sct_tick_length();
  }
  if (sct_registry.events != SCT_EVENT_RATES) return sum;
  return seconds > 0 ? sum / seconds : 0;
}

static void reset_slots(const struct sct_timer_entry *entry) {
  SCT_EACH_SLOT (slot, entry) sct_slot_reset(slot);
}

void sct_reset_timer(int timer) {
  struct sct_timer_entry *entry = sct_checked_timer(timer, "sct_reset_timer");
  if (!entry) return;
  /* The workers' shares stay, as the timers around this one need them. */
  if (entry->slots && sct_registry.share.slots) entry->reset_alone = true;
  reset_slots(entry);
  sct_operations_reset(timer);
}

void sct_reset_all(void) {
  if (!sct_checked_life("sct_reset_all")) return;
  for (int timer = 0; timer < sct_stable_count(&sct_registry.timers); timer++) {
    reset_slots(sct_timer_entry(timer));
    sct_timer_entry(timer)->reset_alone = false;
  }
  reset_slots(&sct_registry.share);
  sct_operations_reset(SCT_EVERY_TIMER);
}

void sct_del_timer(int timer) {
  struct sct_timer_entry *entry = sct_checked_timer(timer, "sct_del_timer");
  if (!entry) return;
  if (sct_hot.thread) sct_stop_timer(sct_hot.thread, timer, sct_now());
  entry->deleted = true;
  sct_registry_changed();
}
