/* What a slot remembers of its single calls, in a fixed amount of memory. Only its thread writes
 * it, and not with malloc, as a signal handler may stop a timer. */
#ifndef SCT_CORE_TIMERS_HISTORY_H
#define SCT_CORE_TIMERS_HISTORY_H

#include "core/timers/thread.h"

/* Calls above this many seconds are recorded one by one. */
#define SCT_LONG_CALL 4e-6

enum {
  SCT_TICK_BUCKETS_PER_OCTAVE = 8,
  SCT_FIRST_TICK_OCTAVE = 6,
  SCT_TICK_BUCKETS = 44 * SCT_TICK_BUCKETS_PER_OCTAVE,
  SCT_RECENT_CALLS = 4096,
  SCT_MANY_RECENT_CALLS = 1 << 17,
};

struct sct_slot_history {
  /* When a count would overflow, all are halved, and from then on only half as many calls are
   * counted. Their proportions stay, and `long_calls` gives the scale. */
  _Atomic uint16_t buckets[SCT_TICK_BUCKETS];
  unsigned halvings;
  _Atomic uint64_t long_calls;
  _Atomic int64_t long_ticks;
  struct sct_slow_call {
    _Atomic int64_t ticks;
    _Atomic uint64_t number, end;
  } slowest[SCT_SLOWEST_CALLS]; /* the slowest first */

  /* As in struct sct_history. `interval` is 0 while there is nothing. */
  _Atomic double start, interval;
  struct sct_slot_interval {
    _Atomic double ticks, calls;
  } series[SCT_INTERVALS];
  _Atomic int64_t ticks_in_series;
  _Atomic uint64_t calls_in_series;
};
_Static_assert(sizeof(struct sct_slot_history) <= 2000, "the manual promises 2 kB");

/* A thread's last long calls, kept only for snapshots and GPU time. */
struct sct_recent_calls {
  _Atomic uint64_t count;
  uint64_t size; /* of the ring, a power of two */
  struct sct_recent_entry {
    _Atomic(const struct sct_slot *) slot; /* NULL for an operation outside all timers */
    _Atomic(const struct sct_operation_type *) operation;
    _Atomic uint64_t end;
    _Atomic int64_t ticks;
  } ring[];
};

/* For a call that is ending. Returns by how many ticks the slot's sum may grow until the next. */
int64_t sct_history_record(struct sct_slot *slot, uint64_t now, int64_t ticks);
void sct_history_reset(struct sct_slot *slot);
/* Keeps a call of the calling thread among its recent ones, if it is long. `operation` is NULL for
 * a call of the slot's own timer. */
void sct_history_note_recent(struct sct_thread *self, const struct sct_slot *slot,
                             const struct sct_operation_type *operation, uint64_t now,
                             int64_t ticks);

/* A reading of the clock in seconds since 1970. */
static inline double sct_time_of(uint64_t ticks, double tick_length) {
  return sct_registry.started_at + (double)(int64_t)(ticks - sct_registry.started) * tick_length;
}

/* The part of the time from `begin` to `end` that lies in the interval from `from` to `to`. */
static inline double sct_overlap(double begin, double end, double from, double to) {
  double length = (end < to ? end : to) - (begin > from ? begin : from);
  return length > 0 ? length / (end - begin) : 0;
}

#endif
