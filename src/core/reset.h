/* Resetting timers while other threads use them.
 *
 * A thread that wrote zeros into another's slot could be overwritten by a stop in progress. So a
 * reset only counts itself in the timer's entry, and each slot's own thread carries it out at its
 * next start or stop. Until then sct_slot_sample() leaves out what the reset has voided. */
#ifndef SCT_CORE_RESET_H
#define SCT_CORE_RESET_H

#include "core/registry.h"

/* For a timer's handle, SCT_PROGRAM or SCT_SHARE. A running interval starts again now. */
void sct_reset_slots(int timer);

/* For the slot's own thread, before it starts or stops the slot. */
void sct_carry_out_reset(struct sct_slot *slot);

#endif
