/* The ways in which a thread lets time pass, or shows that it waits for another. */
#include "preload.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>

/* A spinning thread polls so often in a turn, as MPI looks at some things only now and then. */
enum { POLLS_PER_TURN = 16 };

static THREAD_LOCAL int vain_polls;
static THREAD_LOCAL bool has_yielded, has_news;

static atomic_int *park(enum thread_state state) {
  struct thread *thread = self();
  vain_polls = 0;
  thread->state = (int)state;
  machine->parkings++;
  wake_waiter(&machine->parkings);
  return &thread->state;
}

/* What the thread does about it comes later, so its next vain poll tells the others again. */
static void note_progress(void) {
  machine->progress++;
  has_news = true;
  vain_polls = 0;
}

static void poll_in_vain(enum thread_state state, int64_t deadline) {
  if (has_news) machine->progress++;
  has_news = false;
  if (state == SPINNING && ++vain_polls < POLLS_PER_TURN) return;
  self()->deadline = deadline;
  wait_until_running(park(state));
}

EXPORT atomic_int *machine_begin_computing(int64_t nanoseconds) {
  note_progress();
  self()->work = nanoseconds;
  return park(COMPUTING);
}

/* A library sleeps only between two polls, so it goes on at its next turn. libsct's polls have a
 * deadline, which comes nearer whenever the whole job waits. */
static int sleep_for(enum caller caller, int64_t nanoseconds) {
  struct thread *thread = self();
  thread->sleeps++;
  if (caller != PROGRAM) {
    poll_in_vain(DOZING, caller == LIBSCT ? machine->now + nanoseconds : NEVER);
    return 0;
  }
  note_progress();
  thread->deadline = machine->now + nanoseconds;
  wait_until_running(park(SLEEPING));
  return 0;
}

EXPORT int usleep(useconds_t microseconds) { return sleep_for(CALLER, 1000L * microseconds); }

EXPORT int nanosleep(const struct timespec *time, struct timespec *left) {
  (void)left;
  return sleep_for(CALLER, nanoseconds_of(time));
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                           struct timespec *left) {
  (void)clock, (void)left;
  return sleep_for(CALLER, nanoseconds_of(time) - (flags & TIMER_ABSTIME ? machine->now : 0));
}

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *date) {
  if (CALLER == OTHER_LIBRARY) return NEXT(sem_timedwait)(semaphore, date);
  int64_t deadline = nanoseconds_of(date) - DATE_AT_START + UPTIME_AT_START;
  while (sem_trywait(semaphore) != 0) {
    if (machine->now >= deadline) return errno = ETIMEDOUT, -1;
    poll_in_vain(DOZING, deadline);
  }
  note_progress();
  return 0;
}

/* LLVM's OpenMP calls this while it spins, and so does Open MPI under mpi_yield_when_idle. */
EXPORT int sched_yield(void) {
  has_yielded = true;
  poll_in_vain(SPINNING, NEVER);
  return 0;
}

/* Open MPI's poll, which yields unless something has happened. */
EXPORT int opal_progress(void);
int opal_progress(void) {
  has_yielded = false;
  int events = NEXT(opal_progress)();
  if (!has_yielded) note_progress();
  return events;
}

/* UCX's poll, in which MPICH and OpenSHMEM wait. */
EXPORT unsigned ucp_worker_progress(void *worker);
unsigned ucp_worker_progress(void *worker) {
  unsigned events = NEXT(ucp_worker_progress)(worker);
  if (events)
    note_progress();
  else
    poll_in_vain(SPINNING, NEVER);
  return events;
}
