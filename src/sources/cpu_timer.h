/* Timers that interrupt a thread whenever it has used some CPU time, and tell where it was.
 *
 * They send the signal that glibc keeps for cancelling threads. Its functions do not let a program
 * handle, reset, block or wait for that one, and its own handler ignores what a timer sends. So
 * even a program that takes over "all" signals never meets it. */
#ifndef SCT_SOURCES_CPU_TIMER_H
#define SCT_SOURCES_CPU_TIMER_H

#include <stdbool.h>
#include <stdint.h>

/* Runs in a signal handler. `periods` is more than 1 if the kernel's tick came late. */
typedef void sct_cpu_timer_visit(uintptr_t address, unsigned periods);

/* False where the timers could change what a program does, as by interrupting a system call. */
bool sct_cpu_timers_are_harmless(void);

/* Installs the handler; false on a system for which there is none. */
bool sct_cpu_timers_open(sct_cpu_timer_visit *visit);
/* The first pthread_cancel of a process installs glibc's handler over ours. This gets ahead of it
 * again, and says whether it had to. */
bool sct_cpu_timers_recover(void);
/* For when all timers are deleted. No visit is in progress when it returns. */
void sct_cpu_timers_close(void);
/* In the child of a fork, which inherits no timer. */
void sct_cpu_timers_forked(void);

/* For the calling thread. False, with errno, if there is none to be had. */
bool sct_cpu_timer_create(int *timer, long period_ns);
void sct_cpu_timer_delete(int timer);

#endif
