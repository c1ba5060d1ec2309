#include "core/metrics/readings.h"

#include "core/timers/registry.h"
#include "sources/clock.h"

#include <math.h>
#include <string.h>

static size_t size_for(int width) {
  return sizeof(struct sct_readings) + (size_t)width * sizeof(struct sct_reading);
}

static void forget_extremes(struct sct_reading *reading) {
  SCT_STORE(reading->calls, 0);
  SCT_STORE(reading->min, INFINITY);
  SCT_STORE(reading->max, -INFINITY);
  SCT_STORE(reading->min_rate, INFINITY);
  SCT_STORE(reading->max_rate, -INFINITY);
}

__attribute__((noinline)) static void widen(struct sct_slot *slot, struct sct_readings *narrow,
                                            int width) {
  SCT_DEFER_SIGNALS;
  int kept = narrow ? narrow->width : 0;
  if (width < 2 * kept) width = 2 * kept < SCT_MAX_METRICS ? 2 * kept : SCT_MAX_METRICS;
  struct sct_readings *wide = sct_arena_take(&slot->thread->arena, size_for(width));
  if (!wide) {
    sct_registry.lost_values = true;
    return;
  }
  if (narrow) memcpy(wide, narrow, size_for(kept));
  for (int i = kept; i < width; i++) forget_extremes(&wide->of[i]);
  wide->width = width;
  SCT_RELEASE(slot->readings, wide);
}

void sct_readings_prepare(struct sct_slot *slot) {
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  int width = SCT_LOAD(slot->thread->width);
  if (width > (readings ? readings->width : 0)) widen(slot, readings, width);
}

static int width_in_use(const struct sct_slot *slot, const struct sct_readings *readings) {
  int width = SCT_ACQUIRE(slot->thread->width);
  return width < readings->width ? width : readings->width;
}

static double total_at(const struct sct_thread *thread, int position) {
  return SCT_LOAD(thread->totals[SCT_LOAD(thread->used[position])]);
}

void sct_readings_mark(struct sct_slot *slot) {
  if (SCT_LOAD(slot->marked)) return;
  sct_readings_prepare(slot);
  struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  const struct sct_thread *thread = slot->thread;
  /* A reset that misses this start takes effect from it. */
  for (int i = readings ? width_in_use(slot, readings) : 0; i-- > 0;) {
    double total = total_at(thread, i);
    SCT_STORE(readings->of[i].origin, total - SCT_LOAD(readings->of[i].sum));
    SCT_STORE(readings->of[i].at_reset, total);
  }
  SCT_STORE(slot->due, INT64_MIN);
  SCT_RELEASE(slot->marked, true);
}

void sct_readings_mark_stacks(struct sct_thread *self) {
  for (int stack = 0; stack < 2; stack++)
    for (struct sct_slot *slot = SCT_LOAD(self->stacks[stack].top); slot && !SCT_LOAD(slot->marked);
         slot = slot->outer)
      sct_readings_mark(slot);
  for (struct sct_slot *range = SCT_LOAD(self->open_range); range && !SCT_LOAD(range->marked);
       range = range->shadowed)
    sct_readings_mark(range);
}

static void note_extremes(_Atomic double *min, _Atomic double *max, double value) {
  if (value < SCT_LOAD(*min)) SCT_STORE(*min, value);
  if (value > SCT_LOAD(*max)) SCT_STORE(*max, value);
}

static bool comes_from_events(int metric) {
  return metric == SCT_USEFUL_INSTRUCTIONS || metric == SCT_USEFUL_CYCLES ||
         (metric >= SCT_BUILT_IN_METRICS && sct_registry_metric(metric)->origin == SCT_FROM_EVENT);
}

/* Returns whether the call that ends has skipped the events. */
static bool end_turn(struct sct_readings *readings) {
  bool skipped = SCT_LOAD(readings->skipping);
  if (skipped)
    SCT_ADD(readings->unread_calls, 1);
  else
    SCT_ADD(readings->read_calls, 1);
  SCT_STORE(readings->skipping, false);
  return skipped;
}

/* The calls that read events stand for those that did not. */
static double scale_of(const struct sct_readings *readings) {
  uint64_t read = SCT_LOAD(readings->read_calls);
  return read ? (double)(read + SCT_LOAD(readings->unread_calls)) / (double)read : 1;
}

void sct_readings_end(struct sct_slot *slot, int64_t ticks) {
  sct_readings_prepare(slot);
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  const struct sct_thread *thread = slot->thread;
  bool skipped = readings && end_turn(readings);
  for (int i = readings ? width_in_use(slot, readings) : 0; i-- > 0;) {
    int metric = SCT_LOAD(thread->used[i]);
    if (skipped && comes_from_events(metric)) continue;
    struct sct_reading *reading = &readings->of[i];
    double sum = total_at(thread, i) - SCT_LOAD(reading->origin);
    double gain = sum - SCT_LOAD(reading->sum);
    SCT_STORE(reading->sum, sum);
    if (metric < SCT_BUILT_IN_METRICS) continue;
    SCT_ADD(reading->calls, 1);
    note_extremes(&reading->min, &reading->max, gain);
    if (ticks > 0) note_extremes(&reading->min_rate, &reading->max_rate, gain / (double)ticks);
  }
  SCT_RELEASE(slot->marked, false);
}

void sct_readings_note_reset(struct sct_slot *slot) {
  struct sct_thread *thread = slot->thread;
  struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  if (!readings) return;
  for (int i = 0; i < width_in_use(slot, readings); i++)
    SCT_STORE(readings->of[i].at_reset, total_at(thread, i));
}

void sct_readings_reset(struct sct_slot *slot) {
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  if (!readings) return;
  readings->until_read = 0;
  SCT_STORE(readings->read_calls, 0);
  SCT_STORE(readings->unread_calls, 0);
  for (int i = 0; i < readings->width; i++) {
    SCT_STORE(readings->of[i].origin, SCT_LOAD(readings->of[i].at_reset));
    SCT_STORE(readings->of[i].sum, 0);
    forget_extremes(&readings->of[i]);
  }
}

static double extreme(double value) { return isinf(value) ? NAN : value; }

/* A thread that hangs in MPI has not added that time to its total yet. */
static double unsettled_ticks(const struct sct_thread *thread, int metric, uint64_t now) {
  enum sct_thread_state state = SCT_LOAD(thread->state);
  bool in_region =
      metric == SCT_REGION_MPI_TIME && state == SCT_STATE_MPI && SCT_LOAD(thread->in_region);
  int64_t ticks = (int64_t)(now - SCT_LOAD(thread->since)) -
                  (sct_paused_ticks(now) - SCT_LOAD(thread->paused_before));
  return (metric == sct_metric_of_state(state) || in_region) && ticks > 0 ? (double)ticks : 0;
}

static void add_call(struct sct_value *value, double gain, double rate) {
  value->amount += gain;
  value->min = fmin(value->min, gain);
  value->max = fmax(value->max, gain);
  value->min_rate = fmin(value->min_rate, rate);
  value->max_rate = fmax(value->max_rate, rate);
}

struct sct_value sct_readings_value(const struct sct_slot *slot, const struct sct_slot_state *state,
                                    int position) {
  const struct sct_thread *thread = slot->thread;
  const struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  int metric = SCT_LOAD(thread->used[position]);
  struct sct_value value = sct_value_of(metric, 0);
  bool of_events = comes_from_events(metric);
  bool marked = SCT_ACQUIRE(slot->marked) && !(of_events && sct_readings_skip_events(slot));
  uint64_t covered = 0;
  double origin = 0, tick = sct_tick_length();
  if (readings && position < readings->width) {
    const struct sct_reading *reading = &readings->of[position];
    origin = state->reset_pending ? SCT_LOAD(reading->at_reset) : SCT_LOAD(reading->origin);
    covered = SCT_LOAD(reading->calls);
    if (!state->reset_pending)
      value = (struct sct_value){metric,
                                 SCT_LOAD(reading->sum),
                                 extreme(SCT_LOAD(reading->min)),
                                 extreme(SCT_LOAD(reading->max)),
                                 extreme(SCT_LOAD(reading->min_rate)) / tick,
                                 extreme(SCT_LOAD(reading->max_rate)) / tick};
  }
  /* The program counted nothing in the other calls. An event was not measured in them. */
  bool event = sct_registry_metric(metric)->origin == SCT_FROM_EVENT;
  if (!event && covered < state->calls - state->running) add_call(&value, 0, 0);
  double finished = value.amount;
  if (readings && of_events) value.amount *= scale_of(readings);
  if (state->running && (marked || !event)) {
    double gain = (marked ? total_at(thread, position) - origin - finished : 0) +
                  fmin(unsettled_ticks(thread, metric, state->now), (double)state->running_for);
    add_call(&value, gain, state->running_for ? gain / ((double)state->running_for * tick) : NAN);
  }
  if (sct_is_counter(sct_registry_metric(metric))) return value;
  bool is_in_ticks = strcmp(sct_registry_metric(metric)->unit, "s") == 0;
  if (!is_in_ticks) return sct_value_of(metric, value.amount);
  return sct_value_of(metric,
                      (metric == SCT_IO_DELAY ? value.amount : fmax(0, value.amount)) * tick);
}
