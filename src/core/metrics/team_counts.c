/* What other threads pass to sct_count also counts in the main thread's timers around their region,
 * and in "(program)". */

#include "core/metrics/totals.h"
#include "core/runtimes/rank_state.h"
#include "core/timers/slow_path.h"

static int64_t start_of(const struct sct_slot *slot) {
  return SCT_LOAD(slot->origin) + SCT_LOAD(slot->sum);
}

static struct sct_slot *oldest_off_stack(const struct sct_thread *self) {
  struct sct_slot *oldest = NULL;
  for (unsigned timer = 0; timer < self->cache_size; timer++) {
    struct sct_slot *slot = self->cache[timer];
    if (sct_slot_is_running(slot) && !(SCT_LOAD(slot->generation) & (SCT_NESTED | SCT_STACKED)) &&
        (!oldest || start_of(slot) < start_of(oldest)))
      oldest = slot;
  }
  return oldest;
}

void sct_team_counts_prepare(int metric) {
  struct sct_thread *self = sct_records_paths() ? NULL : sct_active_thread();
  if (!self || self->thread_number != SCT_SERIAL_PHASE || self->counting) return;
  sct_thread_use_metric(self, metric);
  for (struct sct_slot *slot; (slot = oldest_off_stack(self));) {
    slot->generation |= SCT_STACKED;
    sct_slot_push(self, slot);
  }
}

void sct_team_counts_add(struct sct_thread *self, int metric, double amount) {
  if (sct_is_paused() || self == SCT_LOAD(sct_rank_state.main)) return;
  /* A report needs a number for the thread. */
  if (self->thread_number < 0 && !SCT_LOAD(self->plain_number)) sct_thread_number(self);
  bool has_paths = sct_records_paths();
  const struct sct_slot *teams = SCT_LOAD(self->teams_timer);
  for (const struct sct_slot *open = teams ? teams : SCT_ACQUIRE(self->below->top); open;
       open = has_paths ? open->parent : open->outer)
    sct_tallies_book(&self->tallies, open, metric, amount);
  if (SCT_LOAD(sct_registry.intercepted)) sct_tallies_book(&self->tallies, NULL, metric, amount);
}
