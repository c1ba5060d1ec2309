/* This runs in the program's floating-point environment, so nothing here may overflow, divide by 0
 * or meet a NaN. */
#include "core/timers/history.h"

#include "sources/clock.h"

#include <math.h>

#define LEAST_IN_BUCKETS (INT64_C(1) << SCT_FIRST_TICK_OCTAVE)
#define MOST_IN_BUCKETS ((LEAST_IN_BUCKETS << SCT_TICK_BUCKETS / SCT_TICK_BUCKETS_PER_OCTAVE) - 1)

static int64_t within_buckets(int64_t ticks) {
  return ticks < LEAST_IN_BUCKETS  ? LEAST_IN_BUCKETS
         : ticks < MOST_IN_BUCKETS ? ticks
                                   : MOST_IN_BUCKETS;
}

static void count_long_call(struct sct_slot_history *history, int64_t ticks) {
  bool skips = sct_history_skips_bucket(history);
  SCT_ADD(history->long_calls, 1);
  SCT_ADD(history->long_ticks, ticks);
  if (skips) return;
  _Atomic uint16_t *bucket = &history->buckets[sct_tick_bucket_of(within_buckets(ticks))];
  SCT_STORE(*bucket, (uint16_t)(SCT_LOAD(*bucket) + 1));
  if (SCT_LOAD(*bucket) < UINT16_MAX) return;
  for (int i = 0; i < SCT_TICK_BUCKETS; i++)
    SCT_STORE(history->buckets[i], (uint16_t)((SCT_LOAD(history->buckets[i]) + 1) / 2));
  history->thinning = history->thinning >> 1 | UINT32_C(1) << 31;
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

static void set_calls_so_far(struct sct_calls_so_far *so_far, int64_t ticks, uint64_t calls) {
  SCT_STORE(so_far->ticks, ticks);
  SCT_STORE(so_far->calls, calls);
}

/* Gives one interval all that the slot has gained up to so many ticks and calls. */
static void catch_up(struct sct_slot_history *history, int position, int64_t ticks,
                     uint64_t calls) {
  add_to_interval(&history->series[position], (double)(ticks - SCT_LOAD(history->in_series.ticks)),
                  (double)(int64_t)(calls - SCT_LOAD(history->in_series.calls)));
  set_calls_so_far(&history->in_series, ticks, calls);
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

static void add_to_series(struct sct_slot *slot, struct sct_slot_history *history, uint64_t now,
                          int64_t ticks, double tick_length) {
  catch_up(history, SCT_LOAD(history->open), SCT_LOAD(history->seen.ticks),
           SCT_LOAD(history->seen.calls));
  double end = sct_time_of(now, tick_length);
  if (end >= SCT_LOAD(history->start) + SCT_INTERVALS * SCT_LOAD(history->interval))
    extend_series(history, end);
  double start = SCT_LOAD(history->start), interval = SCT_LOAD(history->interval),
         begin = end - (double)ticks * tick_length;
  int first = position_of(begin, start, interval), last = position_of(end, start, interval);
  /* The short calls since the last time here took a few microseconds in all. */
  int64_t earlier_ticks = SCT_LOAD(slot->sum);
  uint64_t earlier_calls = SCT_LOAD(slot->sequence) / 2;
  catch_up(history, first, earlier_ticks, earlier_calls);
  double left = 1;
  for (int i = first; i < last; i++) {
    double part = sct_overlap(begin, end, start + i * interval, start + (i + 1) * interval);
    add_to_interval(&history->series[i], part * (double)ticks, part);
    left -= part;
  }
  add_to_interval(&history->series[last], left * (double)ticks, left);
  set_calls_so_far(&history->in_series, earlier_ticks + ticks, earlier_calls + 1);
  SCT_STORE(history->open, last);
  double rest = start + (last + 1) * interval - end;
  history->open_until = rest > 0 && tick_length > 0 ? now + (uint64_t)(rest / tick_length) : now;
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
  if ((double)ticks * sct_tick_length_at(now) <= SCT_LONG_CALL) return;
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
  if (!SCT_LOAD(sct_registry.keeps_histories)) return SCT_MOST_TICKS_UNSEEN;
  double tick_length = sct_tick_length_at(now);
  int64_t long_call = tick_length > SCT_LONG_CALL / SCT_MOST_TICKS_UNSEEN
                          ? (int64_t)(SCT_LONG_CALL / tick_length)
                          : 0;
  int64_t sum = SCT_LOAD(slot->sum) + ticks;
  struct sct_slot_history *history = SCT_LOAD(slot->history);
  if (!history && sum <= long_call) return long_call - sum;
  if (!history)
    SCT_RELEASE(slot->history, history = sct_arena_take(&slot->thread->arena, sizeof *history));
  if (!history) {
    sct_registry.lost_values = true;
    return SCT_MOST_TICKS_UNSEEN;
  }
  history->long_call = long_call;
  if (now >= history->open_until) add_to_series(slot, history, now, ticks, tick_length);
  set_calls_so_far(&history->seen, sum, SCT_LOAD(slot->sequence) / 2 + 1);
  if (ticks <= long_call) return long_call;
  count_long_call(history, ticks);
  keep_if_slowest(history, ticks, SCT_LOAD(slot->sequence) / 2 + 1, now);
  int64_t fastest_kept = SCT_LOAD(history->slowest[SCT_SLOWEST_CALLS - 1].ticks);
  history->longest_usual = long_call < LEAST_IN_BUCKETS ? 0 : within_buckets(fastest_kept);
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
  history->thinning = 0;
  SCT_STORE(history->long_calls, 0);
  SCT_STORE(history->long_ticks, 0);
  SCT_STORE(history->start, 0);
  SCT_STORE(history->interval, 0);
  set_calls_so_far(&history->in_series, 0, 0);
  set_calls_so_far(&history->seen, 0, 0);
  history->open_until = 0;
  history->longest_usual = 0;
}
