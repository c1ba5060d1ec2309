/* For how much of the time the kernel runs counters that take turns.
 *
 * PAPI scales their counts by that share, and does not tell it. The counters' file descriptors do,
 * and they are those of perf_event that appear while PAPI opens its event set. */
#ifndef SCT_SOURCES_EVENTS_MULTIPLEXING_H
#define SCT_SOURCES_EVENTS_MULTIPLEXING_H

#include "sources/events/events.h"

struct sct_turns {
  int count, next;
  struct sct_turn {
    int descriptor;
    uint64_t enabled, running; /* nanoseconds, when it was last asked */
  } of[4 * SCT_MAX_EVENTS];
};

/* A number that the counters which are opened from now on exceed; see sct_turns_find. */
uint64_t sct_newest_counter(void);
/* Takes the process's counters that are newer than `newest`. */
void sct_turns_find(struct sct_turns *turns, uint64_t newest);
/* Adds the next counter's times to what sct_events_share_counted divides. */
void sct_turns_sample(struct sct_turns *turns);

#endif
