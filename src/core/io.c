#include "core/io.h"

#include "base/guard.h"
#include "core/activity.h"
#include "core/corrections.h"
#include "core/totals.h"
#include "sources/clock.h"

static inline uint64_t read_io_clock(struct sct_thread *self) {
  /* A handler that books between the two readings would put the clock out by its time. */
  for (;;) {
    int64_t booked = (int64_t)SCT_LOAD(self->totals[SCT_IO_TIME]);
    uint64_t now = self->activity.io_clock_read = sct_now();
    if (booked == (int64_t)SCT_LOAD(self->totals[SCT_IO_TIME]))
      return now - (uint64_t)(booked + sct_paused_ticks(now));
  }
}

uint64_t sct_io_clock(void) {
  struct sct_thread *self = sct_hot.thread;
  return self && !sct_guarded ? read_io_clock(self) : 0;
}

__attribute__((noinline)) static void begin_among_threads(struct sct_thread *self) {
  uint64_t now = self->activity.io_clock_read;
  if (!sct_activity_runs(self, SCT_IN_IO)) sct_activity_toggle(self, SCT_IN_IO, now);
  sct_rank_review_if_due(now);
}

uint64_t sct_io_transfer_begins(void) {
  struct sct_thread *self = sct_hot.thread;
  if (!self || sct_guarded) return 0;
  uint64_t began = read_io_clock(self);
  if (sct_rank_has_threads()) begin_among_threads(self);
  return began;
}

__attribute__((noinline)) static void end_among_threads(struct sct_thread *self, int64_t ticks) {
  uint64_t now = self->activity.io_clock_read;
  if (sct_activity_runs(self, SCT_IN_IO)) {
    sct_activity_toggle(self, SCT_IN_IO, now);
  } else {
    sct_activity_credit(self, SCT_IN_IO, ticks);
    sct_rank_review_after_credit(now, ticks);
  }
  sct_correct_io(self, now, ticks);
}

void sct_io_done(int64_t ticks, int64_t bytes_read, int64_t bytes_written) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  ticks = ticks < 0 ? 0 : sct_ticks_since_reset(ticks, self->activity.io_clock_read);
  sct_thread_add_reentrant(self, SCT_IO_TIME, ticks);
  if (sct_rank_has_threads()) end_among_threads(self, ticks);
  if (sct_is_paused()) return;
  if (bytes_read > 0) sct_thread_add_reentrant(self, SCT_BYTES_READ, bytes_read);
  if (bytes_written > 0) sct_thread_add_reentrant(self, SCT_BYTES_WRITTEN, bytes_written);
}
