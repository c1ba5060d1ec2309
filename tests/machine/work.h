/* Work for test programs. It takes scripted time on the machine of machine.h, and real CPU time
 * anywhere else. */
#ifndef MACHINE_WORK_H
#define MACHINE_WORK_H

#include <dlfcn.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { MACHINE_RUNNING };

/* A system call that passes every wrapper by, and returns -errno if it fails. */
ALWAYS_INLINE long kernel(long number, long a, long b, long c, long d, long e, long f) {
#if defined __x86_64__
  register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = f;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                   : "rcx", "r11", "memory");
  return number;
#elif defined __aarch64__
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                   x2 __asm__("x2") = c, x3 __asm__("x3") = d, x4 __asm__("x4") = e,
                   x5 __asm__("x5") = f;
  __asm__ volatile("svc 0"
                   : "+r"(x0)
                   : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
  return x0;
#else
  return syscall(number, a, b, c, d, e, f); /* the machine does not run here */
#endif
}

ALWAYS_INLINE void wait_until_running(atomic_int *state) {
  for (int seen; (seen = *state) != MACHINE_RUNNING;)
    kernel(SYS_futex, (long)state, FUTEX_WAIT, seen, 0, 0, 0);
}

static inline double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Returns the calling thread's state, which is MACHINE_RUNNING again when the work is done. */
atomic_int *machine_begin_computing(int64_t nanoseconds);

/* Inline, so that samples find the thread in the calling function. */
ALWAYS_INLINE void compute(double seconds) {
  __typeof__(machine_begin_computing) *begin =
      dlsym(dlopen(NULL, RTLD_LAZY), "machine_begin_computing");
  if (begin) {
    wait_until_running(begin((int64_t)(seconds * 1e9 + 0.5)));
    return;
  }
  /* Reading the CPU clock lets the kernel switch threads. One that does it all the time on a shared
   * core runs between the kernel's ticks, and is not sampled. So what is left is spent by the wall
   * clock, which cannot be slower. */
  double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + seconds;
  while ((seconds = end - seconds_on(CLOCK_THREAD_CPUTIME_ID)) > 0)
    for (double until = seconds_on(CLOCK_MONOTONIC) + seconds; seconds_on(CLOCK_MONOTONIC) < until;)
      for (volatile int i = 0; i < 50000; i++) continue;
}

#endif
