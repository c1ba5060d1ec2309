/* The events that threads count, as metrics. */
#ifndef SCT_CORE_METRICS_EVENTS_H
#define SCT_CORE_METRICS_EVENTS_H

#include "core/metrics/totals.h"
#include "core/timers/thread.h"
#include "profile/process.h"

/* Starts the events of a list, once. With `quietly`, missing ones get no warning. */
void sct_counting_start_events(const char *list, bool quietly);
/* The same for events that nobody asked for, which give way to a program that has PAPI itself. */
void sct_counting_offer_events(const char *list);
void sct_counting_clear(void);
/* True if instructions and cycles are among the events, so that changes of state read them. */
extern atomic_bool sct_counting_useful_work __attribute__((visibility("hidden")));
/* True if that thread has counted this metric's event. */
bool sct_counting_recorded(const struct sct_thread *thread, int metric);
/* The seconds that reading the events takes. */
double sct_counting_cost(void);

/* True if the processor counts instructions or cycles, from which the pairs' own are taken. */
bool sct_counting_corrects(void);
/* For a process that has its rows. Takes out the counts from which threads are missing, and gives
 * the profile a note on that, and on events that take turns on the counters. */
void sct_counting_capture(struct sct_profile *profile, struct sct_process *process);

bool sct_thread_wants_events(struct sct_thread *self);
void sct_thread_add_events(struct sct_thread *self, const double *gains, uint64_t counted);

/* Brings the calling thread's totals of events up to date. It is inline, as every return after a
 * system call is mispredicted. */
static inline void sct_thread_read_events(struct sct_thread *self) {
  double gains[SCT_MAX_EVENTS];
  if (!self->reads_events && !sct_events_are_on()) return;
  if (sct_thread_wants_events(self)) sct_thread_add_events(self, gains, sct_events_read(gains));
}

/* Call it when `model` is about to start. The pairs are made of `start` and `stop`. */
void sct_own_events_calibrate(const struct sct_slot *model, void (*start)(int), void (*stop)(int));

static inline void sct_own_events_owe(struct sct_thread *self, enum sct_pair_part part) {
  struct sct_own_events *own = &self->own_events;
  for (int which = 0; which < 2; which++) own->owed[which] += own->cost[part][which];
}

#endif
