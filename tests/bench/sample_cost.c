/* Reads the clock in a loop, 20 frames deep, and prints the nanoseconds for which it was
 * interrupted, and those in libsct. Between two reads it goes on through a buffer, which takes the
 * caches from whatever interrupts it. */
#include "sources/cpu_timer.h"

#include <sct.h>
#include <stdio.h>
#include <time.h>

enum { LINE = 64, BUFFER = 64 << 20, SHORTEST_NS = 1000, LONGEST_NS = 200000, RUN_NS = 1000000000 };

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000L + time.tv_nsec;
}

static sct_cpu_timer_visit *real_visit;
static long samples, in_samples;

static void timed_visit(struct sct_sample sample) {
  long start = now();
  real_visit(sample);
  in_samples += now() - start;
  samples++;
}

__typeof__(sct_cpu_timers_open) __real_sct_cpu_timers_open, __wrap_sct_cpu_timers_open;
bool __wrap_sct_cpu_timers_open(sct_cpu_timer_visit *visit) {
  real_visit = visit;
  return __real_sct_cpu_timers_open(timed_visit);
}

__attribute__((noinline)) static long spin(volatile char *buffer) {
  long interrupted = 0, at = 0;
  for (long last = now(), end = last + RUN_NS, time; (time = now()) < end; last = time) {
    /* A longer gap is another process's turn. */
    if (time - last > SHORTEST_NS && time - last < LONGEST_NS) interrupted += time - last;
    for (int i = 0; i < 4; i++) buffer[(at += LINE) % BUFFER] = 1;
  }
  return interrupted;
}

/* With the start of the process, main, spin and the clock's two, these make 20 frames. */
#define CALLER(name, callee)                                                                       \
  __attribute__((noinline)) static long name(volatile char *buffer) {                              \
    volatile char local[256] = {1};                                                                \
    return callee(buffer) + local[1];                                                              \
  }
CALLER(f1, spin)
CALLER(f2, f1)
CALLER(f3, f2)
CALLER(f4, f3)
CALLER(f5, f4)
CALLER(f6, f5)
CALLER(f7, f6)
CALLER(f8, f7)
CALLER(f9, f8)
CALLER(f10, f9)
CALLER(f11, f10)
CALLER(f12, f11)
CALLER(f13, f12)

int main(void) {
  static volatile char buffer[BUFFER];
  for (long at = 0; at < BUFFER; at += LINE) buffer[at] = 1;
  SCT_SCOPE("loop");
  long interrupted = f13(buffer);
  printf("interrupted %ld\nsamples %ld\nin_samples %ld\n", interrupted, samples, in_samples);
}
