#include "core/runtimes/file_calls.h"

#include "core/metrics/totals.h"
#include "core/runtimes/corrections.h"
#include "core/runtimes/program.h"
#include "core/timers/activity.h"
#include "sources/clock.h"

/* Returns a time from which the pauses are taken out. */
static uint64_t begin_or_end(struct sct_thread *self, uint64_t now) {
  if (self) sct_activity_toggle(self, SCT_IN_MPI_IO, now);
  return now - (uint64_t)sct_paused_ticks(now);
}

uint64_t sct_observe_file_call_begin(void) { return begin_or_end(sct_hot.thread, sct_now()); }

void sct_observe_file_call_end(uint64_t began, uint64_t bytes_read, uint64_t bytes_written) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  uint64_t now = sct_now();
  int64_t ticks = (int64_t)(begin_or_end(self, now) - began);
  ticks = ticks < 0 ? 0 : sct_ticks_since_reset(ticks, now);
  sct_thread_add_reentrant(self, SCT_IO_TIME, ticks);
  sct_thread_add_reentrant(self, SCT_MPI_IO_TIME, ticks);
  if (sct_rank_has_threads()) sct_correct_io(self, now, ticks);
  if (bytes_read) sct_thread_add(self, SCT_BYTES_READ, (double)bytes_read);
  if (bytes_written) sct_thread_add(self, SCT_BYTES_WRITTEN, (double)bytes_written);
  sct_ideal_pass(self, (double)ticks);
}
