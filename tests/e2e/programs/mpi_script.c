#define _GNU_SOURCE
#include "mpi_script.h"

#include <dlfcn.h>
#include <mpi.h>
#include <sct.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_int now = 1;
static char scene[80];
static int timer = -1, timers, checks;

/* For SCT_CLOCK=monotonic. */
int clock_gettime(clockid_t clock, struct timespec *time) {
  Dl_info caller;
  if (clock != CLOCK_MONOTONIC || !dladdr(__builtin_return_address(0), &caller) ||
      !strstr(caller.dli_fname, "libsct.so"))
    return (int)syscall(SYS_clock_gettime, clock, time);
  *time = (struct timespec){.tv_sec = now};
  return 0;
}

static void start_next(void) {
  char name[16];
  snprintf(name, sizeof name, "%d", timers++);
  sct_start(timer = sct_new_timer(name));
}

static void end(const char *what, int seconds) {
  if (timer >= 0) sct_stop(timer);
  FILE *file = NULL;
  char name[32];
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  snprintf(name, sizeof name, "expected.%d", rank);
  if (timer >= 0) file = fopen(name, "a");
  if (file) fprintf(file, "%d %s %d %s\n", timers - 1, what, seconds, scene), fclose(file);
}

void begin(const char *name) {
  MPI_Barrier(MPI_COMM_WORLD);
  end("begin", 0);
  snprintf(scene, sizeof scene, "%s", name);
  checks = 0;
  start_next();
}

void work(int seconds) { now += seconds; }

void expect(int seconds) {
  end("expect", seconds);
  start_next();
}

void check(int truth) {
  checks++;
  if (!truth) printf("%s, check %d: false\n", scene, checks);
}

void script_report(void) {
  end("begin", 0);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
}
