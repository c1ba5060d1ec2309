#include "core/runtimes/calls.h"

#include "base/guard.h"
#include "base/likely.h"
#include "core/metrics/totals.h"
#include "core/runtimes/corrections.h"
#include "core/sampling/stacks.h"
#include "core/timers/activity.h"
#include "sources/clock.h"

static inline uint64_t read_io_clock(struct sct_thread *self, uint64_t (*read)(void)) {
  /* A handler that books between the two readings would put the clock out by its time. */
  for (;;) {
    double booked = SCT_LOAD(self->totals[SCT_IO_TIME]);
    uint64_t now = self->activity.io_clock_read = read();
    if (SCT_LIKELY(booked == SCT_LOAD(self->totals[SCT_IO_TIME])))
      return now - (uint64_t)((int64_t)booked + sct_paused_ticks(now));
  }
}

/* Apart, so that the usual clock needs no call and no registers saved for one. */
__attribute__((noinline)) static uint64_t read_any_clock(struct sct_thread *self) {
  return read_io_clock(self, sct_now);
}

uint64_t sct_io_clock(void) {
  struct sct_thread *self = sct_hot.thread;
  if (SCT_UNLIKELY(!self) || SCT_UNLIKELY(sct_guarded)) return 0;
  return SCT_LIKELY(sct_clock == SCT_CLOCK_TSC) ? read_io_clock(self, sct_counter)
                                                : read_any_clock(self);
}

__attribute__((noinline)) static uint64_t begin_among_threads(void) {
  struct sct_thread *self = sct_hot.thread;
  uint64_t began = sct_io_clock();
  if (!began) return 0;
  uint64_t now = self->activity.io_clock_read;
  if (!sct_activity_runs(self, SCT_IN_IO)) sct_activity_toggle(self, SCT_IN_IO, now);
  sct_rank_review_if_due(now);
  return began;
}

uint64_t sct_io_transfer_begins(void) {
  return SCT_UNLIKELY(sct_rank_has_threads()) ? begin_among_threads() : sct_io_clock();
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

void sct_io_copied(int64_t bytes_read, int64_t bytes_written) {
  struct sct_thread *self = sct_hot.thread;
  if (SCT_UNLIKELY(!self) || SCT_UNLIKELY(sct_guarded) || SCT_UNLIKELY(sct_is_paused())) return;
  sct_thread_add_reentrant(self, SCT_BYTES_READ, bytes_read);
  sct_thread_add_reentrant(self, SCT_BYTES_WRITTEN, bytes_written);
}

void sct_io_done(int64_t ticks, int64_t bytes_read, int64_t bytes_written,
                 struct sct_file_caller caller) {
  struct sct_thread *self = sct_hot.thread;
  if (SCT_UNLIKELY(!self)) return;
  ticks = SCT_UNLIKELY(ticks < 0) ? 0 : sct_ticks_since_reset(ticks, self->activity.io_clock_read);
  sct_thread_add_reentrant(self, SCT_IO_TIME, ticks);
  if (SCT_UNLIKELY(sct_rank_has_threads())) end_among_threads(self, ticks);
  if (SCT_UNLIKELY(sct_is_paused())) return;
  if (bytes_read > 0) sct_thread_add_reentrant(self, SCT_BYTES_READ, bytes_read);
  if (bytes_written > 0) sct_thread_add_reentrant(self, SCT_BYTES_WRITTEN, bytes_written);
  double total = SCT_LOAD(self->totals[SCT_IO_TIME]) - SCT_LOAD(self->totals[SCT_MPI_IO_TIME]);
  if (SCT_UNLIKELY(sct_file_walk_is_due(total)))
    sct_stacks_note_file_call(sct_thread_innermost(self), caller, total, ticks);
}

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
}
