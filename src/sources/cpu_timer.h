/* Timers that interrupt a thread whenever it has used some CPU time, and tell where it was.
 *
 * They send the signal that glibc keeps for cancelling threads. Its functions do not let a program
 * handle, reset, block or wait for that one, and its own handler ignores what a timer sends. So
 * even a program that takes over "all" signals never meets it. */
#ifndef SCT_SOURCES_CPU_TIMER_H
#define SCT_SOURCES_CPU_TIMER_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum { SCT_SAMPLING_PERIOD_NS = 4000000 };

/* One thread's. All zeros is one that is stopped. */
struct sct_cpu_timer {
  _Atomic int posix_id;     /* 1 + the kernel's, or 0 */
  void *_Atomic task_clock; /* in its place, on a kernel whose POSIX timers interrupt calls */
  int64_t counted_until;    /* the time on the thread's clock that samples have accounted for */
};

struct sct_sample {
  const ucontext_t *context;
  uintptr_t address;
  unsigned periods; /* more than 1 after a long system call, or if the kernel ticks seldom */
  unsigned unseen;  /* further periods since the last sample, which may have been spent anywhere */
  bool by_tick;     /* those passed between the kernel's ticks, and not in the kernel */
};

/* Runs in a signal handler, on the thread's alternate stack. */
typedef void sct_cpu_timer_visit(struct sct_sample sample);

/* Installs the handler; false on a system for which there is none. */
bool sct_cpu_timers_open(sct_cpu_timer_visit *visit);
/* The first pthread_cancel of a process installs glibc's handler over ours. This gets ahead of it
 * again. */
void sct_cpu_timers_recover(void);
/* For when all timers are stopped. No visit is in progress when it returns. */
void sct_cpu_timers_close(void);
/* In the child of a fork, which inherits no timer. Zero the structs of the parent's. */
void sct_cpu_timers_forked(void);

enum sct_cpu_timer_outcome {
  SCT_TIMER_RUNS,
  SCT_TIMER_NO_PENDING_SIGNALS,
  SCT_TIMER_ONLY_HARMFUL, /* what the system allows could make a system call fail with EINTR */
  SCT_TIMER_REFUSED,
};

/* For the calling thread. `timer` must stay where it is for as long as the thread lives. */
enum sct_cpu_timer_outcome sct_cpu_timer_start(struct sct_cpu_timer *timer, bool even_if_harmful);
bool sct_cpu_timer_runs(const struct sct_cpu_timer *timer);
/* From any thread or signal handler, and for one that is stopped already too. */
void sct_cpu_timer_stop(struct sct_cpu_timer *timer);

#endif
