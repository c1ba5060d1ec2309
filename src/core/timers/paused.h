/* How much of the run was paused. The clock itself never stops, so the hot path knows nothing of
 * this: a pause and its end each start a generation, and the slow path takes the paused time out of
 * the intervals that they fell into. */
#ifndef SCT_CORE_TIMERS_PAUSED_H
#define SCT_CORE_TIMERS_PAUSED_H

#include "core/timers/registry.h"

static inline bool sct_is_paused(void) { return SCT_LOAD(sct_registry.pause) & 1; }

/* The ticks of all pauses up to `now`. */
static inline int64_t sct_paused_ticks(uint64_t now) {
  uint64_t pause = SCT_ACQUIRE(sct_registry.pause);
  return (int64_t)(pause & 1 ? now - pause / 2 : pause / 2);
}

/* Whether measuring has gone on without a pause since sct_paused_ticks gave `paused_ticks`. */
static inline bool sct_has_run_since(int64_t paused_ticks) {
  return SCT_ACQUIRE(sct_registry.pause) == 2 * (uint64_t)paused_ticks;
}

/* For a time that ends `now`: no more than has passed since sct_reset_all. */
static inline int64_t sct_ticks_since_reset(int64_t ticks, uint64_t now) {
  int64_t most = (int64_t)(now - SCT_LOAD(sct_registry.all_reset_at));
  return ticks <= most ? ticks : most > 0 ? most : 0;
}

#endif
