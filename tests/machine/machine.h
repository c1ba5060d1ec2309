/* A machine whose time is scripted, on which real MPI and OpenMP programs give exact figures.
 *
 * Running code takes no time there. Time passes only while a thread sleeps or calls compute(), and
 * only once every other thread of the job waits too. The scheduler, which starts the job, finds
 * those moments and moves the clock. A library that it preloads answers what libsct asks of the
 * kernel. This is the memory that the two share; all its times are nanoseconds. */
#ifndef MACHINE_H
#define MACHINE_H

#include "work.h"

#include <stdbool.h>

#define MACHINE_VARIABLE "MACHINE_MEMORY"
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

/* The time since booting at which a job begins, and the time of day then: 2027-01-15 08:00 UTC. */
#define UPTIME_AT_START (1000 * SECOND)
#define DATE_AT_START (1800000000 * SECOND)

enum { MOST_THREADS = 2048 };
/* The kernel looks at a thread's timers and at its share of the core only this often. */
enum { TICK = 500000 };

enum thread_state {
  RUNNING = MACHINE_RUNNING, /* or blocked in the kernel, which only /proc tells */
  SLEEPING,                  /* until `deadline` */
  COMPUTING,                 /* for `work` more of CPU time */
  SPINNING,                  /* it uses CPU time, and has polled in vain for another thread */
  DOZING,                    /* the same without CPU time, and until `deadline` at most */
};

struct cpu_timer {
  int signal;
  void *value;
  int64_t expiry, interval; /* on the thread's CPU clock; `expiry` is 0 while it is not armed */
};

/* A thread writes its own record while it is RUNNING, and the scheduler at all other times. */
struct thread {
  atomic_int state;
  atomic_int id;
  int process, parent_process;
  int64_t born, deadline, work;
  int64_t ran, waited, last_tick; /* CPU time; time without a core; CPU time at the last tick */
  int64_t ticked;                 /* CPU time as counted by the ticks */
  long sleeps, preemptions;
  struct cpu_timer timer;
};

struct machine {
  _Atomic int64_t now;
  int64_t cost_of_reading; /* the clock */
  atomic_int progress;     /* grows whenever a thread has done what another may be polling for */
  atomic_int parkings;     /* grows whenever a thread stops RUNNING */
  atomic_int thread_count;
  struct thread threads[MOST_THREADS];
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator. */
#define EACH_THREAD(thread)                                                                        \
  for (struct thread *thread = machine->threads;                                                   \
       thread < machine->threads + machine->thread_count; thread++)
/* NOLINTEND(bugprone-macro-parentheses) */

extern struct machine *machine;

static inline void wake_waiter(atomic_int *word) {
  kernel(SYS_futex, (long)word, FUTEX_WAKE, 1, 0, 0, 0);
}

#endif
