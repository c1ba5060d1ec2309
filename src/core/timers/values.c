#include "core/timers/values.h"

#include "core/metrics/events.h"
#include "core/timers/slow_path.h"
#include "sources/clock.h"

/* The slots of a timer that count for the caller: those of its thread number, in the current
 * context. */
struct selection {
  const struct sct_timer_entry *entry;
  int thread_number, context;
};

static bool select_slots(struct selection *selection, int timer, const char *caller) {
  selection->entry = sct_checked_timer(timer, caller);
  struct sct_thread *self = selection->entry ? sct_thread_self() : NULL;
  if (!self) return false;
  selection->thread_number = sct_thread_number(self);
  selection->context = sct_registry.context;
  return true;
}

/* Slots are listed newest first, and those older than the context cannot be in it. */
static struct sct_slot *selected_from(const struct selection *selection, struct sct_slot *slot) {
  for (; slot && slot->context_count_at_creation > selection->context; slot = slot->next_of_timer)
    if (slot->thread_number == selection->thread_number && slot->context == selection->context)
      return slot;
  return NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator. */
#define EACH_SELECTED(slot, selection)                                                             \
  for (struct sct_slot *slot = selected_from(&(selection), (selection).entry->slots); (slot);      \
       (slot) = selected_from(&(selection), (slot)->next_of_timer))
/* NOLINTEND(bugprone-macro-parentheses) */

double sct_timer_seconds(int timer) {
  struct selection selection;
  if (!select_slots(&selection, timer, "sct_val")) return 0;
  double seconds = 0;
  EACH_SELECTED (slot, selection) seconds += sct_seconds(sct_slot_state_of(slot).sum);
  return seconds;
}

double sct_timer_last_call(int timer) {
  struct selection selection;
  if (!select_slots(&selection, timer, "sct_last_dt")) return 0;
  int64_t ticks = 0, latest = INT64_MIN;
  EACH_SELECTED (slot, selection) {
    int64_t touched = SCT_LOAD(slot->origin) + SCT_LOAD(slot->sum);
    if (SCT_LOAD(slot->last) <= 0 || touched < latest) continue;
    if (SCT_LOAD(slot->resets) != selection.entry->resets) continue;
    latest = touched;
    ticks = SCT_LOAD(slot->last);
  }
  return sct_seconds(ticks);
}

double sct_timer_counter(int timer, const char *event) {
  struct selection selection;
  if (!select_slots(&selection, timer, "sct_event") || !event) return 0;
  int counter = sct_registry_find_counter(event);
  if (counter < 0) return 0;
  if (sct_hot.thread->reads_events) sct_thread_read_events(sct_hot.thread);
  double sum = 0, seconds = 0;
  EACH_SELECTED (slot, selection) {
    struct sct_slot_state state = sct_slot_state_of(slot);
    for (int i = SCT_ACQUIRE(slot->thread->width); i-- > 0;)
      if (SCT_LOAD(slot->thread->used[i]) == counter)
        sum += sct_readings_value(slot, &state, i).amount;
    seconds += sct_seconds(state.sum);
  }
  if (sct_registry.events != SCT_EVENT_RATES) return sum;
  return seconds > 0 ? sum / seconds : 0;
}

void sct_timer_delete(int timer) {
  struct sct_timer_entry *entry = sct_checked_timer(timer, "sct_del_timer");
  if (!entry) return;
  if (sct_hot.thread) sct_stop_timer(sct_hot.thread, timer, sct_now());
  entry->deleted = true;
  SCT_EACH_SLOT (slot, entry) atomic_fetch_or(&slot->generation, SCT_UNCACHED);
}
