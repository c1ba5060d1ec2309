/* This runs in the program's floating-point environment, so nothing here may overflow, divide by 0
 * or meet a NaN. */
#include "core/timers/history.h"

#include "sources/clock.h"

#include <math.h>

/* Calls that pass the side door by must fit into the slot's 32-bit extremes. */
enum { MOST_TICKS_UNSEEN = 1 << 30 };

static int bucket_of(int64_t ticks) {
  int octave = 63 - __builtin_clzll((uint64_t)ticks | 1);
  if (octave < SCT_FIRST_TICK_OCTAVE) return 0;
  int bucket = (octave - SCT_FIRST_TICK_OCTAVE) * SCT_TICK_BUCKETS_PER_OCTAVE +
               (int)(ticks >> (octave - 3) & 7);
  return bucket < SCT_TICK_BUCKETS ? bucket : SCT_TICK_BUCKETS - 1;
}

static void count_long_call(struct sct_slot_history *history, int64_t ticks) {
  uint64_t number = SCT_LOAD(history->long_calls);
  SCT_STORE(history->long_calls, number + 1);
  SCT_ADD(history->long_ticks, ticks);
  /* By a hash, since every second call of a program may well be of one kind. */
  if (sct_hash_pair(number, 0) & ((UINT64_C(1) << history->halvings) - 1)) return;
  _Atomic uint16_t *bucket = &history->buckets[bucket_of(ticks)];
  SCT_STORE(*bucket, (uint16_t)(SCT_LOAD(*bucket) + 1));
  if (SCT_LOAD(*bucket) < UINT16_MAX) return;
  for (int i = 0; i < SCT_TICK_BUCKETS; i++)
    SCT_STORE(history->buckets[i], (uint16_t)((SCT_LOAD(history->buckets[i]) + 1) / 2));
  history->halvings++;
}

static void set_slow_call(struct sct_slow_call *call, int64_t ticks, uint64_t number,
                          uint64_t end) {
  SCT_STORE(call->ticks, ticks);
  SCT_STORE(call->number, number);
  SCT_STORE(call->end, end);
}

static void keep_if_slowest(struct sct_slot_history *history, int64_t ticks, uint64_t number,
                            uint64_t end) {
  struct sct_slow_call *call = &history->slowest[SCT_SLOWEST_CALLS - 1];
  if (ticks <= SCT_LOAD(call->ticks)) return;
  for (; call > history->slowest && ticks > SCT_LOAD(call[-1].ticks); call--)
    set_slow_call(call, SCT_LOAD(call[-1].ticks), SCT_LOAD(call[-1].number),
                  SCT_LOAD(call[-1].end));
  set_slow_call(call, ticks, number, end);
}

static void add_to_interval(struct sct_slot_interval *interval, double ticks, double calls) {
  SCT_ADD(interval->ticks, ticks);
  SCT_ADD(interval->calls, calls);
}

static int position_of(double time, double start, double interval) {
  double position = (time - start) / interval;
  return position < 0 ? 0 : position < SCT_INTERVALS ? (int)position : SCT_INTERVALS - 1;
}

/* Lengthens the intervals, so that the series reaches to `end`. */
static void extend_series(struct sct_slot_history *history, double end) {
  double interval = sct_interval_for(sct_registry.started_at, end);
  double start = floor(sct_registry.started_at / interval) * interval;
  double old_start = SCT_LOAD(history->start), old_interval = SCT_LOAD(history->interval);
  for (int i = 1; i < SCT_INTERVALS && old_interval > 0; i++) {
    struct sct_slot_interval *from = &history->series[i];
    double ticks = SCT_LOAD(from->ticks), calls = SCT_LOAD(from->calls);
    add_to_interval(from, -ticks, -calls);
    add_to_interval(&history->series[position_of(old_start + i * old_interval, start, interval)],
                    ticks, calls);
  }
  SCT_STORE(history->start, start);
  SCT_STORE(history->interval, interval);
}

static void add_to_series(struct sct_slot *slot, struct sct_slot_history *history, double end,
                          int64_t ticks, double tick_length) {
  if (end >= SCT_LOAD(history->start) + SCT_INTERVALS * SCT_LOAD(history->interval))
    extend_series(history, end);
  double start = SCT_LOAD(history->start), interval = SCT_LOAD(history->interval),
         begin = end - (double)ticks * tick_length;
  int first = position_of(begin, start, interval), last = position_of(end, start, interval);
  /* The short calls since the last time here took a few microseconds in all. */
  int64_t earlier_ticks = SCT_LOAD(slot->sum);
  uint64_t earlier_calls = SCT_LOAD(slot->sequence) / 2;
  add_to_interval(&history->series[first],
                  (double)(earlier_ticks - SCT_LOAD(history->ticks_in_series)),
                  (double)(int64_t)(earlier_calls - SCT_LOAD(history->calls_in_series)));
  double left = 1;
  for (int i = first; i < last; i++) {
    double part = sct_overlap(begin, end, start + i * interval, start + (i + 1) * interval);
    add_to_interval(&history->series[i], part * (double)ticks, part);
    left -= part;
  }
  add_to_interval(&history->series[last], left * (double)ticks, left);
  SCT_STORE(history->ticks_in_series, earlier_ticks + ticks);
  SCT_STORE(history->calls_in_series, earlier_calls + 1);
}

static struct sct_recent_calls *recent_calls_of(struct sct_thread *self) {
  bool many =
      SCT_LOAD(sct_registry.keeps_many_recent_calls) && self->thread_number == SCT_SERIAL_PHASE;
  uint64_t size = many ? SCT_MANY_RECENT_CALLS : SCT_RECENT_CALLS;
  struct sct_recent_calls *recent = SCT_LOAD(self->recent_calls);
  if (recent && recent->size >= size) return recent;
  recent = sct_arena_take(&self->arena, sizeof *recent + size * sizeof *recent->ring);
  if (recent) recent->size = size;
  SCT_RELEASE(self->recent_calls, recent);
  return recent;
}

void sct_history_note_recent(struct sct_thread *self, const struct sct_slot *slot,
                             const struct sct_operation_type *operation, uint64_t now,
                             int64_t ticks) {
  if (!SCT_LOAD(sct_registry.keeps_recent_calls) ||
      (double)ticks * sct_tick_length_at(now) <= SCT_LONG_CALL)
    return;
  struct sct_recent_calls *recent = recent_calls_of(self);
  if (!recent) return;
  uint64_t count = SCT_LOAD(recent->count);
  struct sct_recent_entry *entry = &recent->ring[count & (recent->size - 1)];
  SCT_STORE(entry->slot, slot);
  SCT_STORE(entry->operation, operation);
  SCT_STORE(entry->end, now);
  SCT_STORE(entry->ticks, ticks);
  SCT_RELEASE(recent->count, count + 1);
}

int64_t sct_history_record(struct sct_slot *slot, uint64_t now, int64_t ticks) {
  if (!SCT_LOAD(sct_registry.keeps_histories) || slot->timer == SCT_PROGRAM ||
      slot->timer == SCT_WORKER)
    return MOST_TICKS_UNSEEN;
  double tick_length = sct_tick_length_at(now);
  int64_t long_call =
      tick_length > SCT_LONG_CALL / MOST_TICKS_UNSEEN ? (int64_t)(SCT_LONG_CALL / tick_length) : 0;
  int64_t sum = SCT_LOAD(slot->sum) + ticks;
  struct sct_slot_history *history = SCT_LOAD(slot->history);
  if (!history && sum <= long_call) return long_call - sum;
  if (!history)
    SCT_RELEASE(slot->history, history = sct_arena_take(&slot->thread->arena, sizeof *history));
  if (!history) {
    sct_registry.lost_values = true;
    return MOST_TICKS_UNSEEN;
  }
  add_to_series(slot, history, sct_time_of(now, tick_length), ticks, tick_length);
  if (ticks <= long_call) return long_call;
  count_long_call(history, ticks);
  keep_if_slowest(history, ticks, SCT_LOAD(slot->sequence) / 2 + 1, now);
  sct_history_note_recent(slot->thread, slot, NULL, now, ticks);
  return long_call;
}

void sct_history_reset(struct sct_slot *slot) {
  struct sct_slot_history *history = SCT_LOAD(slot->history);
  if (!history) return;
  for (int i = 0; i < SCT_TICK_BUCKETS; i++) SCT_STORE(history->buckets[i], 0);
  for (int i = 0; i < SCT_SLOWEST_CALLS; i++) set_slow_call(&history->slowest[i], 0, 0, 0);
  for (int i = 0; i < SCT_INTERVALS; i++) {
    SCT_STORE(history->series[i].ticks, 0);
    SCT_STORE(history->series[i].calls, 0);
  }
  history->halvings = 0;
  SCT_STORE(history->long_calls, 0);
  SCT_STORE(history->long_ticks, 0);
  SCT_STORE(history->start, 0);
  SCT_STORE(history->interval, 0);
  SCT_STORE(history->ticks_in_series, 0);
  SCT_STORE(history->calls_in_series, 0);
}
