/* The kernel's accounts of CPU time, waiting for a core and context switches, a process's age, and
 * the timers on a thread's CPU clock. */
#include "preload.h"

#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Above the numbers of the kernel's own timers. */
enum { FIRST_TIMER = 1 << 24 };
/* The kernel's name for the calling thread's CPU time as counted by the ticks. */
enum { TICKED_CLOCK = -4 };

static struct thread account_of(int who) {
  const struct thread *own = self();
  struct thread sum = {0};
  EACH_THREAD(thread) {
    if (who == RUSAGE_THREAD
            ? thread != own
            : own->process != (who == RUSAGE_SELF ? thread->process : thread->parent_process))
      continue;
    sum.ran += thread->ran;
    sum.sleeps += thread->sleeps;
    sum.preemptions += thread->preemptions;
  }
  return sum;
}

/* A real kernel may switch threads here, so that the next tick finds another on the core. A thread
 * that reads this clock all the time therefore misses the ticks, and its timer is late. */
int64_t read_cpu_clock(clockid_t clock) {
  self()->last_tick = self()->ran;
  return account_of(clock == CLOCK_THREAD_CPUTIME_ID ? RUSAGE_THREAD : RUSAGE_SELF).ran;
}

/* Memory and page faults stay the real ones. */
EXPORT int getrusage(__rusage_who_t who, struct rusage *usage) {
  kernel(SYS_getrusage, who, (long)usage, 0, 0, 0, 0);
  if (CALLER == OTHER_LIBRARY) return 0;
  struct thread sum = account_of(who);
  usage->ru_utime = (struct timeval){sum.ran / SECOND, sum.ran % SECOND / 1000};
  usage->ru_stime = (struct timeval){0};
  usage->ru_nvcsw = sum.sleeps;
  usage->ru_nivcsw = sum.preemptions;
  return 0;
}

static int file_with(const char *text, int length) {
  long file = kernel(SYS_memfd_create, (long)"scripted", 0, 0, 0, 0, 0);
  kernel(SYS_pwrite64, file, (long)text, length, 0, 0, 0);
  return (int)file;
}

/* `path` starts with a thread's id, or else is the calling thread's. */
static int open_schedstat(const char *path) {
  const struct thread *thread = atoi(path) ? thread_with(atoi(path)) : self();
  char text[64];
  return file_with(text, snprintf(text, sizeof text, "%" PRId64 " %" PRId64 " 1\n",
                                  thread ? thread->ran : 0, thread ? thread->waited : 0));
}

/* Of a process's stat, only the time of its start is scripted. */
static int open_stat(const struct thread *first) {
  char text[128];
  return file_with(text, snprintf(text, sizeof text,
                                  "1 (name) R 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 %ld\n",
                                  (long)(first->born / (SECOND / sysconf(_SC_CLK_TCK)))));
}

static long create_timer(const struct sigevent *event, int *id) {
  struct thread *thread = self();
  if (event->sigev_notify != SIGEV_THREAD_ID || event->_sigev_un._tid != thread->id) abort();
  thread->timer = (struct cpu_timer){event->sigev_signo, event->sigev_value.sival_ptr, 0, 0};
  *id = FIRST_TIMER + (int)(thread - machine->threads);
  return 0;
}

/* NULL disarms it. */
static long set_timer(int id, const struct itimerspec *times) {
  struct thread *thread = &machine->threads[id - FIRST_TIMER];
  thread->timer.expiry = times ? thread->ran + nanoseconds_of(&times->it_value) : 0;
  thread->timer.interval = times ? nanoseconds_of(&times->it_interval) : 0;
  return 0;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): a system call's arguments are all integers. */
EXPORT long syscall(long number, ...) {
  long a[6];
  va_list arguments;
  va_start(arguments, number);
  for (int i = 0; i < 6; i++) a[i] = va_arg(arguments, long);
  va_end(arguments);
  if (number == SYS_openat && fnmatch("*/schedstat", (char *)a[1], 0) == 0)
    return open_schedstat((char *)a[1]);
  if (number == SYS_openat && fnmatch("/proc/[0-9]*/stat", (char *)a[1], 0) == 0) {
    const struct thread *first = thread_with(atoi((char *)a[1] + sizeof "/proc"));
    if (first) return open_stat(first);
  }
  /* The scripted machine is in no cgroup, whatever limits the real one has. */
  if (number == SYS_openat && fnmatch("/proc/self/cgroup", (char *)a[1], 0) == 0)
    return file_with("", 0);
  if (number == SYS_clock_gettime && (clockid_t)a[0] == TICKED_CLOCK) {
    *(struct timespec *)a[1] = (struct timespec){self()->ticked / SECOND, self()->ticked % SECOND};
    return 0;
  }
  /* The sampler's handler reads the counter, which is a breakpoint, and a blocked one kills. */
  struct {
    void *handler, *flags, *restorer;
    uint64_t mask;
  } action;
  if (number == SYS_rt_sigaction && a[1] && (int)a[0] == __SIGRTMIN) {
    action = *(__typeof__(action) *)a[1];
    action.mask &= ~(UINT64_C(1) << (SIGTRAP - 1));
    a[1] = (long)&action;
  }
  if (number == SYS_timer_create && (clockid_t)a[0] == CLOCK_THREAD_CPUTIME_ID)
    return create_timer((void *)a[1], (int *)a[2]);
  if ((number == SYS_timer_settime || number == SYS_timer_delete) && (int)a[0] >= FIRST_TIMER)
    return set_timer((int)a[0], number == SYS_timer_delete ? NULL : (void *)a[2]);
  long result = kernel(number, a[0], a[1], a[2], a[3], a[4], a[5]);
  return result < 0 && result > -4096 ? (errno = (int)-result, -1) : result;
}
/* NOLINTEND(performance-no-int-to-ptr) */
