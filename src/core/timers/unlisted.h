/* Time that a timer and its children in the tree disagree on. A timer's self time would be wrong by
 * it, so it is booked as SCT_UNLISTED_TIME, which reports take off. */
#ifndef SCT_CORE_TIMERS_UNLISTED_H
#define SCT_CORE_TIMERS_UNLISTED_H

#include "core/timers/thread.h"

/* A call of `ticks` that ran inside `around` is listed at the top, for want of a call path. */
void sct_unlisted_call(struct sct_thread *self, const struct sct_slot *around, int64_t ticks);

/* For a timer that is about to be reset alone, and whose bookings have been voided. Its parent
 * keeps the time that it drops, and so do its children. */
void sct_unlisted_by_reset(int timer);

#endif
