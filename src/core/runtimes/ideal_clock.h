/* The time that the main thread would have reached on a network with no latency and no limit.
 * struct sct_hooks describes the functions. */
#ifndef SCT_CORE_RUNTIMES_IDEAL_CLOCK_H
#define SCT_CORE_RUNTIMES_IDEAL_CLOCK_H

#include "core/timers/thread.h"

#define SCT_SEVERAL_THREADS_COMMUNICATE "more than one thread of a rank communicates"

void sct_ideal_begin(void);
double sct_ideal_now(void);
void sct_ideal_catch_up(double seconds);
/* Lets the clock run through `ticks` that the thread spent in MPI, and no network would save. */
void sct_ideal_pass(struct sct_thread *self, double ticks);
void sct_ideal_lost(const char *why);

#endif
