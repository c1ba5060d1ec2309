/* Starting and stopping the slots that are libsct's own and not the program's. They are on no stack
 * and in no cache. Both functions take NULL, and are for the slot's own thread. */
#ifndef SCT_CORE_TIMERS_OWN_SLOTS_H
#define SCT_CORE_TIMERS_OWN_SLOTS_H

#include "core/timers/slot.h"

void sct_own_slot_begin(struct sct_slot *slot, uint64_t now);
void sct_own_slot_end(struct sct_slot *slot, uint64_t now);

#endif
