/* The timers in which the rank's peak memory grew.
 *
 * Growth takes page faults, and so time. A thread therefore looks at the peak only in the side door
 * and on the slow path, and only if it has not just done so. Each thread follows the whole rank's
 * peak by itself, and a profile takes the largest of a timer's threads. */
#ifndef SCT_CORE_METRICS_GROWTH_H
#define SCT_CORE_METRICS_GROWTH_H

#include "core/timers/thread.h"

/* Less than this many bytes in a timer is not reported. */
#define SCT_LEAST_GROWTH 1e6

/* Charges what has grown to the calling thread's open timers. */
void sct_growth_look(struct sct_thread *self);
/* The same before a start, unless the last look is recent. */
void sct_growth_before_start(struct sct_thread *self);
/* For a call that is ending, and has left its stack. Charges the call its part, and returns the
 * part from before it began, which is for sct_growth_charge once the call has ended. */
double sct_growth_at_stop(struct sct_slot *slot, uint64_t now, int64_t ticks);
void sct_growth_charge(struct sct_thread *self, double bytes);

#endif
