/* What libsct-intercept tells the core. struct sct_hooks describes each function. */
#ifndef SCT_CORE_RUNTIMES_PROGRAM_H
#define SCT_CORE_RUNTIMES_PROGRAM_H

#include "core/timers/thread.h"

struct sct_observations {
  _Atomic(const char *) unobserved, no_ideal;
  atomic_bool program_running, ideal;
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

void sct_observe_program_begin(void);
/* For the end of MPI_Init: begins it again, unless timers that have run would then outlast it. */
void sct_observe_program_restart(void);
void sct_observe_program_started(const struct sct_operation_type *type, const void *caller,
                                 double seconds, double age);
void sct_observe_program_end(void);
void sct_observe_unobserved(const char *why);
/* The same where the cause is waiting that libsct cannot see. */
void sct_observe_missed_waits(const char *why);
void sct_observer_clear(void);

void sct_observe_community(int lowest, int size);

void sct_observe_region_fork(struct sct_parallel_region *region, const void *code);
void sct_observe_region_join(const struct sct_parallel_region *region, int threads);
void sct_observe_work_begin(const struct sct_parallel_region *region, bool first);
void sct_observe_work_end(void);
void sct_observe_thread_begin(bool works_with_caller);
void sct_observe_count(int metric, double amount);
const void *sct_observe_open_timer(void);
void sct_observe_book(const void *timer, int metric, double amount);

/* Stops the slots in which a worker's time counts for the main thread's timers. */
void sct_worker_slots_end(struct sct_thread *self);

void sct_ideal_begin(void);
double sct_ideal_now(void);
void sct_ideal_catch_up(double seconds);
/* Lets the clock run through `ticks` that the thread spent in MPI, and no network would save. */
void sct_ideal_pass(struct sct_thread *self, double ticks);
void sct_ideal_lost(const char *why);

#endif
