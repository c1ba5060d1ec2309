/* Resetting timers while other threads use them.
 *
 * A thread that wrote zeros into another's slot could be overwritten by a stop in progress. So a
 * reset only counts itself in the timer's entry, and each slot's own thread carries it out at its
 * next start or stop. Until then sct_slot_state_of() leaves out what the reset has voided. */
#ifndef SCT_CORE_TIMERS_RESET_H
#define SCT_CORE_TIMERS_RESET_H

#include "core/timers/registry.h"

/* What sct_reset_timer and sct_reset_all do. A running interval starts again now. */
void sct_reset_one(int timer);
void sct_reset_everything(void);
/* The part of that which is about slots. It takes the stand-ins for handles of core/timers/slot.h
 * too. */
void sct_reset_slots(int timer, uint64_t now);
/* And the part about calls, samples and regions. `timer` is as for sct_reset_covers. */
void sct_reset_details(int timer);

/* For the slot's own thread, before it starts or stops the slot. */
void sct_carry_out_reset(struct sct_slot *slot);

/* Whether a reset of `timer` voids what happened while `innermost` was the innermost open timer. It
 * is a handle, SCT_EVERY_TIMER, or SCT_PROGRAM for what happened outside all timers. */
enum { SCT_EVERY_TIMER = INT32_MIN };
static inline bool sct_reset_covers(int timer, const struct sct_slot *innermost) {
  int owner = innermost ? innermost->timer : SCT_PROGRAM;
  return timer == SCT_EVERY_TIMER ? owner != SCT_PROGRAM : owner == timer;
}

#endif
