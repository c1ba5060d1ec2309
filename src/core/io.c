#include "core/io.h"

#include "base/guard.h"
#include "core/totals.h"
#include "sources/clock.h"

uint64_t sct_io_clock(void) {
  const struct sct_thread *self = sct_hot.thread;
  if (!self || sct_guarded) return 0;
  /* A handler that books between the two readings would put the clock out by its time. */
  for (;;) {
    int64_t booked = (int64_t)SCT_LOAD(self->totals[SCT_IO_TIME]);
    uint64_t now = sct_now();
    if (booked == (int64_t)SCT_LOAD(self->totals[SCT_IO_TIME])) return now - (uint64_t)booked;
  }
}

/* Compares and exchanges in one step as far as this thread's signal handlers can tell. No other
 * thread writes the total, so x86 can do without the lock prefix, which is most of the cost. */
static inline bool exchange_own(_Atomic double *total, double expected, double desired) {
#ifdef __x86_64__
  double found;
  __asm__ volatile("cmpxchgq %3, %1"
                   : "=a"(found), "+m"(*total)
                   : "0"(expected), "r"(desired)
                   : "cc");
  return found == expected;
#else
  return atomic_compare_exchange_weak(total, &expected, desired);
#endif
}

/* Like sct_thread_add, but it loses nothing if a signal handler adds in the middle of it. */
static inline void add(struct sct_thread *self, int metric, int64_t amount) {
  if (amount <= 0) return;
  if (__builtin_expect(!self->uses[metric], 0)) sct_thread_use_metric(self, metric);
  sct_readings_mark_open(self);
  double total;
  do total = SCT_LOAD(self->totals[metric]);
  while (!exchange_own(&self->totals[metric], total, total + (double)amount));
}

void sct_io_done(int64_t ticks, int64_t bytes_read, int64_t bytes_written) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  add(self, SCT_IO_TIME, ticks);
  add(self, SCT_BYTES_READ, bytes_read);
  add(self, SCT_BYTES_WRITTEN, bytes_written);
}
