#include "core/metrics/totals.h"

/* Timers that started while the thread had no totals may be on no stack. */
static void mark_running_slots(struct sct_thread *self) {
  for (unsigned timer = 0; timer < self->cache_size; timer++) {
    struct sct_slot *slot = self->cache[timer];
    if (!self->counting && slot->thread && !sct_records_paths()) sct_slot_uncache(slot);
    for (; slot && sct_slot_is_running(slot); slot = slot->shadowed) {
      sct_readings_prepare(slot);
      sct_readings_mark(slot);
    }
  }
  self->counting = true;
}

void sct_thread_use_metric(struct sct_thread *self, int metric) {
  SCT_DEFER_SIGNALS;
  if (self->uses[metric]) return;
  int width = SCT_LOAD(self->width);
  SCT_STORE(self->used[width], (uint16_t)metric);
  SCT_RELEASE(self->width, width + 1);
  self->uses[metric] = true;
  mark_running_slots(self);
}
