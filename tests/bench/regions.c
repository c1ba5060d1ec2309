/* Nanoseconds for a region of DR_HOOK. With -DLIBRARY it is a fiat that does nothing, so that what
 * sct run adds is not lost in the noise of the real one. */
#include <stddef.h>

#define HOOK(function)                                                                             \
  void function(const char *name, const int *thread, double *handle, const char *file,             \
                const int *size, size_t name_length, size_t file_length)
HOOK(c_drhook_start_);
HOOK(c_drhook_end_);
void c_drhook_init_(void);

#ifdef LIBRARY

#pragma GCC diagnostic ignored "-Wunused-parameter"
HOOK(c_drhook_start_) {}
HOOK(c_drhook_end_) {}
void c_drhook_init_(void) {}

#else

#include "median.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>

enum { NAMES = 10000, LEVELS = 30, CALLERS = 4, ROUNDS = 101, LENGTH = 20 };

static char names[NAMES][LENGTH + 1];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static bool marks;

static void enter(int name) {
  if (marks) c_drhook_start_(names[name], &(int){1}, &(double){0}, "", &(int){0}, LENGTH, 0);
}

static void leave(int name) {
  if (marks) c_drhook_end_(names[name], &(int){1}, &(double){0}, "", &(int){0}, LENGTH, 0);
}

/* Or the processor would do our part while it waits for the work's results. */
static void finish_instructions(void) {
#ifdef __x86_64__
  __asm__ volatile("lfence");
#endif
}

/* A chain of divisions, of about 2 microseconds. */
static void work(void) {
  static volatile double result = 3;
  finish_instructions();
  double value = result;
  for (int i = 0; i < 400; i++) value = 1 + 1 / value;
  result = value;
  finish_instructions();
}

/* Each makes calls, and returns how many regions they had. */
static int one_tiny(void) {
  for (int i = 0; i < 10000; i++) enter(0), leave(0);
  return 10000;
}

static int one_timed(void) {
  for (int i = 0; i < 1000; i++) enter(1), work(), leave(1);
  return 1000;
}

static int nested(int first, int count) {
  for (int top = first; top < first + count; top += LEVELS) {
    for (int name = top; name < top + LEVELS; name++) enter(name);
    work();
    for (int name = top + LEVELS; name-- > top;) leave(name);
  }
  return count;
}

static int deep(void) {
  for (int i = 0; i < 100; i++) nested(2, LEVELS);
  return 100 * LEVELS;
}

static int several_callers(void) {
  for (int i = 0; i < 1000; i++) {
    enter(40 + i % CALLERS), enter(50);
    work();
    leave(50), leave(40 + i % CALLERS);
  }
  return 2000;
}

static int whole_model(void) { return nested(100, (NAMES - 100) / LEVELS * LEVELS); }

static double time_of(int (*run)(void)) {
  double began = now();
  int regions = run();
  return (now() - began) / regions;
}

int main(void) {
  static const struct {
    const char *name;
    int (*run)(void);
  } cases[] = {{"tiny", one_tiny},
               {"timed", one_timed},
               {"deep", deep},
               {"callers", several_callers},
               {"model", whole_model}};
  for (int i = 0; i < NAMES; i++) snprintf(names[i], sizeof *names, "MODULE:ROUTINE_%05d", i);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    double times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      marks = false;
      double alone = time_of(cases[i].run);
      marks = true;
      times[round] = time_of(cases[i].run) - alone;
    }
    printf("%s %g\n", cases[i].name, median(times, ROUNDS));
  }
}

#endif
