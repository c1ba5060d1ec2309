/* Resetting timers while other threads use them.
 *
 * A thread that wrote zeros into another's slot could be overwritten by a stop in progress. So a
 * reset only counts itself in the timer's entry, and each slot's own thread carries it out at its
 * next start or stop. Until then sct_slot_state_of() leaves out what the reset has voided. */
#ifndef SCT_CORE_TIMERS_RESET_H
#define SCT_CORE_TIMERS_RESET_H

#include "core/timers/registry.h"

/* One timer, or all, with their tallies. A running interval starts again now. */
void sct_reset_one(int timer);
void sct_reset_timers(void);
/* The part of that which is about slots. It takes the stand-ins for handles of core/timers/slot.h
 * too. */
void sct_reset_slots(int timer, uint64_t now);

/* For the slot's own thread, before it starts or stops the slot. */
void sct_carry_out_reset(struct sct_slot *slot);

#endif
