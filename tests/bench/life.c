/* What it costs to have threads and ranks at all. Prints "name value" lines.
 * Usage: life churn | life threads COUNT | life job */
#include "median.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

static double seconds_on(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Memory that no other process shares, and the page tables for it. */
static void print_memory(void) {
  char line[256];
  double kib = 0;
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status))
    if (strstr(line, "RssAnon:") || strstr(line, "VmPTE:"))
      kib += strtod(strchr(line, ':') + 1, NULL);
  if (status) fclose(status);
  printf("memory %.0f\n", 1024 * kib);
}

static void *do_nothing(void *unused) { return unused; }

static void start_and_end_threads(void) {
  enum { ROUNDS = 21, THREADS = 100 };
  double each[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double start = seconds_on(CLOCK_MONOTONIC);
    for (int i = 0; i < THREADS; i++) {
      pthread_t thread;
      if (pthread_create(&thread, NULL, do_nothing, NULL)) exit(1);
      pthread_join(thread, NULL);
    }
    each[round] = (seconds_on(CLOCK_MONOTONIC) - start) / THREADS;
  }
  printf("thread %g\n", median(each, ROUNDS));
}

/* Long enough for some samples. */
static void work(void) {
  double end = seconds_on(CLOCK_THREAD_CPUTIME_ID) + 0.02;
  while (seconds_on(CLOCK_THREAD_CPUTIME_ID) < end)
    for (volatile int i = 0; i < 10000; i++) continue;
}

static void keep_threads(int count) {
#pragma omp parallel num_threads(count)
  work();
  print_memory();
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "churn") == 0) start_and_end_threads();
  if (argc == 3 && strcmp(argv[1], "threads") == 0) keep_threads((int)strtol(argv[2], NULL, 10));
#ifdef WITH_MPI
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  work();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 0) print_memory();
  MPI_Finalize();
#endif
  return 0;
}
