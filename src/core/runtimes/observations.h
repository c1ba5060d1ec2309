/* What libsct-intercept has found out about the run as a whole. */
#ifndef SCT_CORE_RUNTIMES_OBSERVATIONS_H
#define SCT_CORE_RUNTIMES_OBSERVATIONS_H

#include "core/timers/thread.h"

/* `unobserved` says why efficiencies cannot be given, and `note` what else the report lacks. */
struct sct_observations {
  _Atomic(const char *) unobserved, note;
  atomic_bool program_running;
  atomic_bool misses_waits; /* so not even one region of one rank has efficiencies */
  atomic_int community, community_size;
  _Atomic uint64_t in_unmeasured_teams; /* ticks, of those that other threads than the main open */
  _Atomic double unmeasured;            /* seconds before "(program)" */
};

extern struct sct_observations sct_observations;

static inline struct sct_thread *sct_observed_thread(void) {
  if (sct_hot.thread) return sct_hot.thread;
  return sct_registry.intercepted ? sct_thread_register() : NULL;
}

#endif
