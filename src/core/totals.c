#include "core/totals.h"

void sct_thread_use_metric(struct sct_thread *self, int metric) {
  SCT_DEFER_SIGNALS;
  if (self->uses[metric]) return;
  int width = SCT_LOAD(self->width);
  SCT_STORE(self->used[width], (uint16_t)metric);
  SCT_RELEASE(self->width, width + 1);
  self->uses[metric] = true;
}
