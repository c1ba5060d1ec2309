/* The instructions and cycles of sct_start and sct_stop themselves.
 *
 * A thread measures them once, on empty pairs of a slot that no report shows. From then on each
 * start and stop owes its part, which the next read of the events takes out of the thread's totals,
 * and so out of every open timer. */
#ifndef SCT_CORE_METRICS_OWN_EVENTS_H
#define SCT_CORE_METRICS_OWN_EVENTS_H

#include "core/timers/thread.h"

/* Call it when `model` is about to start. The pairs are made of `start` and `stop`. */
void sct_own_events_calibrate(const struct sct_slot *model, void (*start)(int), void (*stop)(int));

static inline void sct_own_events_owe(struct sct_thread *self, enum sct_pair_part part) {
  struct sct_own_events *own = &self->own_events;
  for (int which = 0; which < 2; which++) own->owed[which] += own->cost[part][which];
}

#endif
