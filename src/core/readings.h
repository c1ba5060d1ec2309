/* What is read beside the clock. Events, the program's counters and the time in MPI and OpenMP are
 * all running totals of the thread; a slot keeps what they gained while it ran. */
#ifndef SCT_CORE_READINGS_H
#define SCT_CORE_READINGS_H

#include "core/thread.h"

/* Origins work as in struct sct_slot. A total is 0 until it is first used, so a counter may appear
 * in the middle of an interval. `at_reset` is the total when a running slot was reset, which any
 * thread may write. Until an extreme is set it is infinite, as comparing a NaN could trap. */
struct sct_readings {
  int width;
  struct sct_readings *retired; /* a narrower copy, which another thread may still be reading */
  struct {
    _Atomic uint64_t origin, sum, at_reset;
  } spent[SCT_ACTIVITIES];
  struct sct_reading {
    _Atomic double origin, sum, at_reset, min, max, min_rate, max_rate; /* rates per tick */
  } counts[];
};

/* Starts the events of a list, once. With `quietly`, missing ones get no warning. */
void sct_counting_start_events(const char *list, bool quietly);
/* The same for events that nobody asked for, which give way to a program that has PAPI itself. */
void sct_counting_offer_events(const char *list);
void sct_counting_clear(void);
/* True if every thread has totals to read. */
bool sct_counting_wanted(void);
/* True if instructions and cycles are among the events, so that changes of state read them. */
extern atomic_bool sct_counting_useful_work __attribute__((visibility("hidden")));
/* True if that thread has counted this counter's event. */
bool sct_counting_recorded(const struct sct_thread *thread, int counter);
/* The seconds that reading the events takes. */
double sct_counting_cost(void);

bool sct_totals_want_events(struct sct_thread *self);
void sct_totals_add_events(struct sct_thread *self, const double *gains, uint64_t counted);

/* These bring the calling thread's totals up to date. The first is inline, as every return after a
 * system call is mispredicted. */
static inline void sct_totals_read_events(struct sct_thread *self) {
  double gains[SCT_MAX_EVENTS];
  if (sct_totals_want_events(self)) sct_totals_add_events(self, gains, sct_events_read(gains));
}

static inline void sct_totals_settle(struct sct_thread *self, uint64_t now) {
  enum sct_thread_state state = SCT_LOAD(self->state);
  uint64_t ticks = now - SCT_LOAD(self->since);
  SCT_STORE(self->since, now);
  if (state == SCT_STATE_USEFUL || (int64_t)ticks < 0) return;
  SCT_ADD(self->spent[SCT_IN_MPI + state - SCT_STATE_MPI], ticks);
  if (state == SCT_STATE_MPI && SCT_LOAD(self->in_region))
    SCT_ADD(self->spent[SCT_REGION_MPI], ticks);
}

/* Makes room for the thread's totals. Call it before reading the events, which would count it. */
void sct_readings_prepare(struct sct_slot *slot);
/* The same for a new counter in all running timers, so that a reset can note it there. */
void sct_readings_prepare_running(struct sct_thread *self);
void sct_readings_begin(struct sct_slot *slot);
void sct_readings_end(struct sct_slot *slot, int64_t ticks);
/* The two halves of a reset: the first for any thread, the second for the slot's own. */
void sct_readings_note_reset(struct sct_slot *slot);
void sct_readings_reset(struct sct_slot *slot);
void sct_readings_free(struct sct_slot *slot);

/* From any thread, under SCT_GUARD. The events of another thread's running interval are those at
 * its last read. */
struct sct_tally sct_readings_tally(const struct sct_slot *slot, const struct sct_sample *sample,
                                    int counter);
/* In ticks, but for the counts. */
double sct_readings_spent(const struct sct_slot *slot, const struct sct_sample *sample,
                          enum sct_activity activity);

#endif
