/* What other threads pass to sct_count also counts in the main thread's timers around their
 * region, and in "(program)". */
#ifndef SCT_CORE_METRICS_TEAM_COUNTS_H
#define SCT_CORE_METRICS_TEAM_COUNTS_H

#include "core/timers/thread.h"

/* When a counter is created. Without call paths, the main thread's open timers are on no stack
 * where workers could find them, until it calls this. */
void sct_team_counts_prepare(int metric);

/* For any thread but the main one. */
void sct_team_counts_add(struct sct_thread *self, int metric, double amount);

#endif
