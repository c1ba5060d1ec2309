#include "core/runtimes/state_change.h"

/* The events are read inside the time that is not useful, on both sides of it. */
uint64_t sct_change_state_slowly(struct sct_thread *self, enum sct_thread_state state) {
  bool was_useful = SCT_LOAD(self->state) == SCT_STATE_USEFUL;
  bool counts = SCT_LOAD(sct_counting_useful_work) && was_useful != (state == SCT_STATE_USEFUL);
  if (counts && !was_useful) sct_thread_read_events(self);
  uint64_t now = sct_now();
  if (counts && was_useful) sct_thread_read_events(self);
  return sct_change_state_at(self, state, now);
}
