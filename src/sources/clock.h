/* The source of ticks, and their length. */
#ifndef SCT_SOURCES_CLOCK_H
#define SCT_SOURCES_CLOCK_H

#include "base/likely.h"
#include "sources/ticks.h"

enum sct_clock { SCT_CLOCK_MONOTONIC, SCT_CLOCK_TSC, SCT_CLOCK_TSC_ORDERED, SCT_CLOCK_AUTO };

/* Never SCT_CLOCK_AUTO. Only sct_clock_start() writes it. */
extern enum sct_clock sct_clock __attribute__((visibility("hidden")));

/* Falls back to the monotonic clock if the counter cannot be trusted, with a warning unless
 * `wanted` is SCT_CLOCK_AUTO. */
void sct_clock_start(enum sct_clock wanted);
const char *sct_clock_name(void);

uint64_t sct_monotonic_ns(void);
static inline double sct_monotonic_seconds(void) { return 1e-9 * (double)sct_monotonic_ns(); }
/* Seconds since 1970. */
double sct_wall_time(void);

static inline uint64_t sct_now(void) {
  if (SCT_LIKELY(sct_clock == SCT_CLOCK_TSC)) return sct_counter();
  return sct_clock == SCT_CLOCK_TSC_ORDERED ? sct_counter_ordered() : sct_monotonic_ns();
}

/* Seconds per tick. It grows more exact as the run goes on, and never shrinks. */
double sct_tick_length(void);
/* The same for a caller that has just read the clock. */
double sct_tick_length_at(uint64_t ticks_now);

/* A duration for the program or its reports. Programs compare these, so the same ticks always give
 * the same seconds, and sums of them do not depend on their order. */
double sct_seconds(int64_t ticks);

/* The smallest step that two readings show, and what a reading costs, in seconds. */
double sct_clock_resolution(void);
double sct_clock_cost(void);

#endif
