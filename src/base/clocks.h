/* The kernel's clocks as numbers. sources/clock.h has the one that timers use. */
#ifndef SCT_BASE_CLOCKS_H
#define SCT_BASE_CLOCKS_H

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

/* Both are negative if there is no such clock, as for a thread that has just ended. */
static inline int64_t sct_nanoseconds_on(clockid_t clock) {
  struct timespec time;
  return clock_gettime(clock, &time) ? -1 : time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static inline double sct_seconds_on(clockid_t clock) {
  return (double)sct_nanoseconds_on(clock) / 1e9;
}

static inline int64_t sct_nanoseconds_in(struct timeval time) {
  return time.tv_sec * INT64_C(1000000000) + time.tv_usec * INT64_C(1000);
}

/* Nanoseconds, in the program and in the kernel. */
static inline int64_t sct_cpu_time_in(const struct rusage *usage) {
  return sct_nanoseconds_in(usage->ru_utime) + sct_nanoseconds_in(usage->ru_stime);
}

/* The same of RUSAGE_SELF or RUSAGE_CHILDREN. */
static inline int64_t sct_cpu_time_of(int who) {
  struct rusage usage = {0};
  getrusage(who, &usage);
  return sct_cpu_time_in(&usage);
}

#endif
