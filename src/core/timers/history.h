/* What a slot remembers of its single calls, in a fixed amount of memory. Only its thread writes
 * it, and not with malloc, as a signal handler may stop a timer. */
#ifndef SCT_CORE_TIMERS_HISTORY_H
#define SCT_CORE_TIMERS_HISTORY_H

#include "base/likely.h"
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
  /* Most calls end in the same interval of the series as the one before, and touch only this
   * first cache line and a bucket. What the slot has gained from `in_series` to `seen` belongs to
   * the interval `open`, and is added to it once a call ends after `open_until`. */
  uint64_t open_until;
  int64_t long_call; /* SCT_LONG_CALL in ticks */
  struct sct_calls_so_far {
    _Atomic int64_t ticks;
    _Atomic uint64_t calls;
  } seen;
  _Atomic uint64_t long_calls;
  _Atomic int64_t long_ticks;
  int64_t longest_usual; /* a long call up to this has a bucket of its own, and is not among the
                            slowest */
  uint32_t thinning;     /* one more of its highest bits is set whenever the buckets are halved */
  atomic_int open;

  /* When a count would overflow, all are halved, and from then on only half as many calls are
   * counted. Their proportions stay, and `long_calls` gives the scale. */
  _Atomic uint16_t buckets[SCT_TICK_BUCKETS];
  struct sct_slow_call {
    _Atomic int64_t ticks;
    _Atomic uint64_t number, end;
  } slowest[SCT_SLOWEST_CALLS]; /* the slowest first */

  /* As in struct sct_history. `interval` is 0 while there is nothing. */
  _Atomic double start, interval;
  struct sct_slot_interval {
    _Atomic double ticks, calls;
  } series[SCT_INTERVALS];
  struct sct_calls_so_far in_series;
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

/* Calls that pass the side door by must fit into the slot's 32-bit extremes. */
enum { SCT_MOST_TICKS_UNSEEN = 1 << 30 };

/* For a call that is ending. Returns by how many ticks the slot's sum may grow until the next. */
int64_t sct_history_record(struct sct_slot *slot, uint64_t now, int64_t ticks);

/* For ticks from the first bucket to the last. Their first four bits run from 8 to 15. */
static inline unsigned sct_tick_bucket_of(int64_t ticks) {
  unsigned dropped_bits = (63 ^ (unsigned)__builtin_clzll((uint64_t)ticks)) - 3;
  return (dropped_bits + 2 - SCT_FIRST_TICK_OCTAVE) * SCT_TICK_BUCKETS_PER_OCTAVE +
         (unsigned)(ticks >> dropped_bits);
}

/* Whether the next long call is left out of the buckets. Multiples of the golden ratio choose, as
 * they keep no rhythm, and every second call of a program may well be of one kind. */
SCT_ALWAYS_INLINE bool sct_history_skips_bucket(const struct sct_slot_history *history) {
  return (uint32_t)SCT_LOAD(history->long_calls) * (uint32_t)(SCT_GOLDEN_RATIO >> 32) &
         history->thinning;
}

/* sct_history_record for the usual call, in integers alone. Does nothing and is false if the call
 * would begin an interval, be among the slowest or fill a bucket. `sum` and `calls` include it. */
SCT_ALWAYS_INLINE bool sct_history_record_quickly(struct sct_slot_history *history, uint64_t now,
                                                  int64_t ticks, int64_t sum, uint64_t calls) {
  if (SCT_UNLIKELY(now >= history->open_until)) return false;
  if (SCT_LIKELY(ticks > history->long_call)) {
    if (SCT_UNLIKELY(ticks > history->longest_usual)) return false;
    _Atomic uint16_t *bucket = &history->buckets[sct_tick_bucket_of(ticks)];
    unsigned count = SCT_LOAD(*bucket) + !sct_history_skips_bucket(history);
    if (SCT_UNLIKELY(count == UINT16_MAX)) return false;
    SCT_STORE(*bucket, (uint16_t)count);
    SCT_ADD(history->long_calls, 1);
    SCT_ADD(history->long_ticks, ticks);
  }
  SCT_STORE(history->seen.ticks, sum);
  SCT_STORE(history->seen.calls, calls);
  return true;
}

void sct_history_reset(struct sct_slot *slot);
/* While sct_registry.keeps_recent_calls: keeps a call of the calling thread among them, if it is
 * long. `operation` is NULL for a call of the slot's own timer. */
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
