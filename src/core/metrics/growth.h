/* The timers in which the rank's peak memory grew.
 *
 * Growth takes page faults, and so time. A thread therefore looks at the peak only in the side door
 * and on the slow path, and only if it has not just done so. Each thread follows the whole rank's
 * peak by itself, and a profile takes the largest of a timer's threads. */
#ifndef SCT_CORE_METRICS_GROWTH_H
#define SCT_CORE_METRICS_GROWTH_H

#include "base/likely.h"
#include "core/timers/thread.h"

/* Less than this many bytes in a timer is not reported. */
#define SCT_LEAST_GROWTH 1e6

/* Charges what has grown to the calling thread's open timers. */
void sct_growth_look(struct sct_thread *self);
/* The same before a start, unless the last look is recent. */
void sct_growth_before_start(struct sct_thread *self);

/* For a call of the thread that is ending. A look costs as much as twenty pairs, so while the peak
 * stands still and calls follow each other closely, each stands in for one. */
static inline bool sct_growth_is_due(struct sct_thread *self, uint64_t now) {
  struct sct_growth *growth = &self->growth;
  if (SCT_UNLIKELY(now - growth->passed >= growth->spacing))
    return SCT_LOAD(sct_registry.keeps_histories);
  if (SCT_LIKELY(now < growth->quiet_until)) growth->passed = now;
  return false;
}
/* For that call, if a look is due and it has left its stack. Charges the call its part, and returns
 * the part from before it began, which is for sct_growth_charge once the call has ended. */
double sct_growth_at_stop(struct sct_slot *slot, uint64_t now, int64_t ticks);
void sct_growth_charge(struct sct_thread *self, double bytes);

#endif
