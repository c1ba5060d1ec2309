/* What a slot keeps of each metric: how much the thread's running total grew while it ran. */
#ifndef SCT_CORE_READINGS_H
#define SCT_CORE_READINGS_H

#include "core/events.h"
#include "core/slot_state.h"

/* Origins work as in struct sct_slot. A total is 0 until it is first used, so a metric may appear
 * in the middle of an interval. `at_reset` is the total when a running slot was reset, which any
 * thread may write. Until an extreme is set it is infinite, as comparing a NaN could trap. */
struct sct_readings {
  int width;
  struct sct_readings *retired; /* a narrower copy, which another thread may still be reading */
  struct sct_reading {
    _Atomic double origin, sum, at_reset, min, max, min_rate, max_rate; /* rates per tick */
  } of[]; /* in the order of the thread's `used` */
};

/* Makes room for the thread's totals. Call it before reading the events, which would count it. */
void sct_readings_prepare(struct sct_slot *slot);
/* Adds to a metric in the calling thread's open timers. */
void sct_readings_count(struct sct_thread *self, int metric, double amount);
void sct_readings_begin(struct sct_slot *slot);
void sct_readings_end(struct sct_slot *slot, int64_t ticks);
/* The two halves of a reset: the first for any thread, the second for the slot's own. */
void sct_readings_note_reset(struct sct_slot *slot);
void sct_readings_reset(struct sct_slot *slot);
void sct_readings_free(struct sct_slot *slot);

/* The slot's value of the metric at `position` in its thread's `used`, in the metric's unit. From
 * any thread, under SCT_GUARD. The events of another thread's running interval are those at its
 * last read. */
struct sct_value sct_readings_value(const struct sct_slot *slot, const struct sct_slot_state *state,
                                    int position);

#endif
