/* The end of a call. Most calls are short and need only what is inline here.
 *
 * Each slot has a mark, `due`, a few microseconds above its sum. So one comparison sends every long
 * call through the side door, and of short calls one in hundreds. Behind it there is time to keep
 * the timer's history. Whoever needs to see the end of a running call lowers `due`, as
 * core/metrics/readings.h does, and so costs the other calls nothing. */
#ifndef SCT_CORE_TIMERS_SIDE_DOOR_H
#define SCT_CORE_TIMERS_SIDE_DOOR_H

#include "base/likely.h"
#include "core/timers/slot.h"

void sct_side_door(struct sct_slot *slot, uint64_t now, int64_t ticks);

/* For a call that takes the slot to `sum`, which is not above `due`. */
static inline void sct_slot_end_short(struct sct_slot *slot, uint64_t sequence, int64_t sum,
                                      int64_t ticks) {
  SCT_STORE(slot->sum, sum);
  SCT_STORE(slot->last, ticks);
  if (SCT_UNLIKELY((int32_t)ticks < SCT_LOAD(slot->short_min)))
    SCT_STORE(slot->short_min, (int32_t)ticks);
  if (SCT_UNLIKELY((int32_t)ticks > SCT_LOAD(slot->short_max)))
    SCT_STORE(slot->short_max, (int32_t)ticks);
  SCT_RELEASE(slot->sequence, sequence + 1);
}

/* The slot must be the calling thread's, and have left its stack. */
static inline void sct_slot_end(struct sct_slot *slot, uint64_t sequence, uint64_t now) {
  int64_t sum = (int64_t)now - SCT_LOAD(slot->origin), ticks = sum - SCT_LOAD(slot->sum);
  if (SCT_UNLIKELY(sum > SCT_LOAD(slot->due)))
    sct_side_door(slot, now, ticks);
  else
    sct_slot_end_short(slot, sequence, sum, ticks);
}

/* sct_slot_begin and sct_slot_end for all but the hot path, which never meets a pause. */
void sct_slot_begin_slowly(struct sct_slot *slot, uint64_t now);
void sct_slot_end_slowly(struct sct_slot *slot, uint64_t now);

#endif
