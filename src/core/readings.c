#include "core/readings.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "sources/clock.h"

#include <math.h>
#include <string.h>

static size_t size_for(int width) {
  return sizeof(struct sct_readings) + (size_t)width * sizeof(struct sct_reading);
}

static void forget_extremes(struct sct_reading *reading) {
  SCT_STORE(reading->min, INFINITY);
  SCT_STORE(reading->max, -INFINITY);
  SCT_STORE(reading->min_rate, INFINITY);
  SCT_STORE(reading->max_rate, -INFINITY);
}

static void widen(struct sct_slot *slot, struct sct_readings *narrow, int width) {
  SCT_GUARD;
  SCT_DEFER_SIGNALS;
  int kept = narrow ? narrow->width : 0;
  if (width < 2 * kept) width = 2 * kept < SCT_MAX_COUNTERS ? 2 * kept : SCT_MAX_COUNTERS;
  struct sct_readings *wide = calloc(1, size_for(width));
  if (!wide) {
    sct_warn("memory ran out, so some counters are not recorded; timing goes on");
    return;
  }
  if (narrow) memcpy(wide, narrow, size_for(kept));
  for (int i = kept; i < width; i++) forget_extremes(&wide->counts[i]);
  wide->width = width;
  wide->retired = narrow;
  SCT_RELEASE(slot->readings, wide);
}

void sct_readings_prepare(struct sct_slot *slot) {
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  int width = SCT_LOAD(slot->thread->width);
  if (!readings || readings->width < width) widen(slot, readings, width);
}

void sct_readings_prepare_running(struct sct_thread *self) {
  for (unsigned timer = 0; timer < self->cache_size; timer++)
    if (sct_slot_is_running(self->cache[timer])) sct_readings_prepare(self->cache[timer]);
}

static int width_in_use(const struct sct_slot *slot, const struct sct_readings *readings) {
  int width = SCT_LOAD(slot->thread->width);
  return width < readings->width ? width : readings->width;
}

static int activities_in_use(void) {
  return SCT_LOAD(sct_registry.intercepted) ? SCT_ACTIVITIES : 0;
}

void sct_readings_begin(struct sct_slot *slot) {
  struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  const struct sct_thread *thread = slot->thread;
  if (!readings) return;
  /* A reset that misses this start takes effect from it. */
  for (int i = activities_in_use(); i-- > 0;) {
    uint64_t total = SCT_LOAD(thread->spent[i]);
    SCT_STORE(readings->spent[i].origin, total - SCT_LOAD(readings->spent[i].sum));
    SCT_STORE(readings->spent[i].at_reset, total);
  }
  for (int i = width_in_use(slot, readings); i-- > 0;) {
    double total = SCT_LOAD(thread->counts[i]);
    SCT_STORE(readings->counts[i].origin, total - SCT_LOAD(readings->counts[i].sum));
    SCT_STORE(readings->counts[i].at_reset, total);
  }
}

static void note_extremes(_Atomic double *min, _Atomic double *max, double value) {
  if (value < SCT_LOAD(*min)) SCT_STORE(*min, value);
  if (value > SCT_LOAD(*max)) SCT_STORE(*max, value);
}

/* Calls before the program first used one of its counters counted 0. Events were not measured. */
static void note_earlier_calls(const struct sct_slot *slot, struct sct_reading *reading,
                               int counter) {
  if (SCT_LOAD(slot->sequence) < 2 || sct_counter_entry(counter)->event) return;
  note_extremes(&reading->min, &reading->max, 0);
  note_extremes(&reading->min_rate, &reading->max_rate, 0);
}

void sct_readings_end(struct sct_slot *slot, int64_t ticks) {
  sct_readings_prepare(slot);
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  const struct sct_thread *thread = slot->thread;
  if (!readings) return;
  for (int i = activities_in_use(); i-- > 0;)
    SCT_STORE(readings->spent[i].sum,
              SCT_LOAD(thread->spent[i]) - SCT_LOAD(readings->spent[i].origin));
  for (int i = width_in_use(slot, readings); i-- > 0;) {
    struct sct_reading *reading = &readings->counts[i];
    double sum = SCT_LOAD(thread->counts[i]) - SCT_LOAD(reading->origin);
    double gain = sum - SCT_LOAD(reading->sum);
    SCT_STORE(reading->sum, sum);
    if (isinf(SCT_LOAD(reading->min))) note_earlier_calls(slot, reading, i);
    note_extremes(&reading->min, &reading->max, gain);
    if (ticks > 0) note_extremes(&reading->min_rate, &reading->max_rate, gain / (double)ticks);
  }
}

void sct_readings_note_reset(struct sct_slot *slot) {
  struct sct_thread *thread = slot->thread;
  if (thread == sct_hot.thread && thread->counting) {
    sct_totals_read_events(thread);
    sct_totals_settle(thread, sct_now());
    sct_readings_prepare(slot);
  }
  struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  if (!readings) return;
  for (int i = 0; i < SCT_ACTIVITIES; i++)
    SCT_STORE(readings->spent[i].at_reset, SCT_LOAD(thread->spent[i]));
  for (int i = 0; i < readings->width; i++)
    SCT_STORE(readings->counts[i].at_reset, SCT_LOAD(thread->counts[i]));
}

void sct_readings_reset(struct sct_slot *slot) {
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  if (!readings) return;
  for (int i = 0; i < SCT_ACTIVITIES; i++) {
    SCT_STORE(readings->spent[i].origin, SCT_LOAD(readings->spent[i].at_reset));
    SCT_STORE(readings->spent[i].sum, 0);
  }
  for (int i = 0; i < readings->width; i++) {
    SCT_STORE(readings->counts[i].origin, SCT_LOAD(readings->counts[i].at_reset));
    SCT_STORE(readings->counts[i].sum, 0);
    forget_extremes(&readings->counts[i]);
  }
}

void sct_readings_free(struct sct_slot *slot) {
  for (struct sct_readings *readings = slot->readings, *retired; readings; readings = retired) {
    retired = readings->retired;
    free(readings);
  }
}

static double extreme(double value) { return isinf(value) ? NAN : value; }

struct sct_tally sct_readings_tally(const struct sct_slot *slot, const struct sct_sample *sample,
                                    int counter) {
  struct sct_tally tally = {counter, 0, NAN, NAN, NAN, NAN};
  const struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  double origin = 0, tick = sct_tick_length();
  if (readings && counter < readings->width) {
    const struct sct_reading *reading = &readings->counts[counter];
    origin = sample->reset_pending ? SCT_LOAD(reading->at_reset) : SCT_LOAD(reading->origin);
    if (!sample->reset_pending)
      tally = (struct sct_tally){counter,
                                 SCT_LOAD(reading->sum),
                                 extreme(SCT_LOAD(reading->min)),
                                 extreme(SCT_LOAD(reading->max)),
                                 extreme(SCT_LOAD(reading->min_rate)) / tick,
                                 extreme(SCT_LOAD(reading->max_rate)) / tick};
  }
  if (!sample->running) return tally;
  double gain = SCT_LOAD(slot->thread->counts[counter]) - origin - tally.sum;
  double rate = sample->running_for ? gain / ((double)sample->running_for * tick) : NAN;
  return (struct sct_tally){counter,
                            tally.sum + gain,
                            fmin(tally.min, gain),
                            fmax(tally.max, gain),
                            fmin(tally.min_rate, rate),
                            fmax(tally.max_rate, rate)};
}

double sct_readings_spent(const struct sct_slot *slot, const struct sct_sample *sample,
                          enum sct_activity activity) {
  const struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  const struct sct_thread *thread = slot->thread;
  if (!readings || (sample->reset_pending && !sample->running)) return 0;
  if (!sample->running) return (double)SCT_LOAD(readings->spent[activity].sum);
  uint64_t origin = sample->reset_pending ? SCT_LOAD(readings->spent[activity].at_reset)
                                          : SCT_LOAD(readings->spent[activity].origin);
  int64_t spent = (int64_t)(SCT_LOAD(thread->spent[activity]) - origin);
  /* A thread that hangs in MPI has not added that time to its total yet. */
  enum sct_thread_state state = SCT_LOAD(thread->state);
  bool current =
      state != SCT_STATE_USEFUL && activity == SCT_IN_MPI + (unsigned)state - SCT_STATE_MPI;
  bool in_region =
      activity == SCT_REGION_MPI && state == SCT_STATE_MPI && SCT_LOAD(thread->in_region);
  int64_t unsettled = (int64_t)(sample->now - SCT_LOAD(thread->since));
  if ((current || in_region) && unsettled > 0) spent += unsettled;
  return spent > 0 ? (double)spent : 0;
}
