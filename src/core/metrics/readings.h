/* What a slot keeps of each metric: how much the thread's running total grew while it ran.
 *
 * A start does not read the totals. Whoever is about to change one marks the thread's open slots
 * first, which notes the totals as they still are, and sends those slots' stops through the side
 * door. So a pair that sees no count and no MPI call costs nothing more. */
#ifndef SCT_CORE_METRICS_READINGS_H
#define SCT_CORE_METRICS_READINGS_H

#include "base/likely.h"
#include "core/timers/slot_state.h"
#include "core/timers/thread.h"

/* Origins work as in struct sct_slot. A total is 0 until it is first used, so a metric may appear
 * in the middle of an interval. `at_reset` is the total when a running slot was reset, which any
 * thread may write. Until an extreme is set it is infinite, as comparing a NaN could trap. */
struct sct_readings {
  int width;
  /* For SCT_EVENT_EVERY. */
  int until_read;       /* so many calls go by before the next that reads events */
  atomic_bool skipping; /* the running call reads none */
  _Atomic uint64_t read_calls, unread_calls;
  struct sct_reading {
    _Atomic double origin, sum, at_reset, min, max, min_rate, max_rate; /* rates per tick */
    _Atomic uint64_t calls; /* that the extremes cover */
  } of[];                   /* in the order of the thread's `used` */
};

/* The metric that the time in a state counts for. Useful time is what is left, and has none. */
static inline int sct_metric_of_state(enum sct_thread_state state) {
  static const int metrics[] = {[SCT_STATE_USEFUL] = -1,
                                [SCT_STATE_MPI] = SCT_MPI_TIME,
                                [SCT_STATE_WAITING] = SCT_OPENMP_WAIT,
                                [SCT_STATE_OVERHEAD] = SCT_OPENMP_OVERHEAD_TIME,
                                [SCT_STATE_GPU] = SCT_GPU_WAIT};
  return metrics[state];
}

/* Makes room for the thread's totals. Call it before reading the events, which would count it. */
void sct_readings_prepare(struct sct_slot *slot);
/* True if the call that is starting is one of those that read events. */
static inline bool sct_readings_take_turn(struct sct_slot *slot) {
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  if (!readings) return true;
  bool reads = readings->until_read <= 0;
  readings->until_read = (reads ? SCT_LOAD(sct_registry.event_every) : readings->until_read) - 1;
  SCT_STORE(readings->skipping, !reads);
  return reads;
}

static inline bool sct_readings_skip_events(const struct sct_slot *slot) {
  const struct sct_readings *readings = SCT_ACQUIRE(slot->readings);
  return readings && SCT_LOAD(readings->skipping);
}

/* For a slot that runs or is about to. Does nothing to one that is marked. */
void sct_readings_mark(struct sct_slot *slot);
void sct_readings_mark_stacks(struct sct_thread *self);

/* All below a marked slot on its stack are marked too. */
static inline bool sct_readings_has_unmarked(const struct sct_thread *self) {
  const struct sct_slot *serial = SCT_LOAD(self->stacks[0].top),
                        *parallel = SCT_LOAD(self->stacks[1].top),
                        *range = SCT_LOAD(self->open_range);
  return (serial && SCT_UNLIKELY(!SCT_LOAD(serial->marked))) ||
         (parallel && SCT_UNLIKELY(!SCT_LOAD(parallel->marked))) ||
         (range && SCT_UNLIKELY(!SCT_LOAD(range->marked)));
}

static inline void sct_readings_mark_open(struct sct_thread *self) {
  if (sct_readings_has_unmarked(self)) sct_readings_mark_stacks(self);
}

void sct_readings_end(struct sct_slot *slot, int64_t ticks);
/* The two halves of a reset: the first for any thread, the second for the slot's own. */
void sct_readings_note_reset(struct sct_slot *slot);
void sct_readings_reset(struct sct_slot *slot);

/* The slot's value of the metric at `position` in its thread's `used`, in the metric's unit. From
 * any thread, under SCT_GUARD. The events of another thread's running interval are those at its
 * last read. */
struct sct_value sct_readings_value(const struct sct_slot *slot, const struct sct_slot_state *state,
                                    int position);

#endif
