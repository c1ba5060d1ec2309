/* Reading a slot from any thread, while its own goes on. */
#ifndef SCT_CORE_TIMERS_SLOT_STATE_H
#define SCT_CORE_TIMERS_SLOT_STATE_H

#include "core/timers/slot.h"

/* A slot's values at one moment, in ticks. A running interval counts as a call. */
struct sct_slot_state {
  uint64_t now, calls;
  uint64_t untimed_calls; /* of a range, beside `calls` */
  int64_t sum, min, max, running_for;
  int64_t shortest_ended; /* INT64_MAX if no call has */
  bool running;
  bool reset_pending; /* the slot still holds what a reset has voided; this does not */
};

struct sct_slot_state sct_slot_state_of(const struct sct_slot *slot);

#endif
