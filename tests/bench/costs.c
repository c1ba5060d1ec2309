/* What libsct costs apart from the pair.
 * Usage: costs init | drift | memory | report TIMERS. Prints "name value" lines. */
#include <sct.h>

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Bytes of anonymous memory in use, or at most so far. */
static double resident(const char *field) {
  char line[256];
  double kib = 0;
  FILE *status = fopen("/proc/self/status", "r");
  while (status && fgets(line, sizeof line, status))
    if (strncmp(line, field, strlen(field)) == 0) kib = strtod(line + strlen(field), NULL);
  if (status) fclose(status);
  return 1024 * kib;
}

static void create(int timers) {
  char name[32];
  for (int i = 0; i < timers; i++) {
    snprintf(name, sizeof name, "timer %d", i);
    sct_new_timer(name);
  }
}

static void use(int timers) {
  for (int i = 0; i < timers; i++) {
    sct_start(i);
    sct_stop(i);
  }
}

static void measure_init(void) {
  double start = seconds();
  sct_init(256, "costs", 0);
  printf("init %g\n", seconds() - start);
}

static void measure_drift(void) {
  int timer = sct_new_timer("second");
  use(1);
  sct_reset_timer(timer);
  double start = seconds();
  sct_start(timer);
  nanosleep(&(struct timespec){.tv_sec = 1}, NULL);
  sct_stop(timer);
  double elapsed = seconds() - start;
  printf("drift %g\n", sct_val(timer) / elapsed - 1);
}

static void measure_memory(void) {
  enum { TIMERS = 1 << 16, CONTEXTS = 1 << 14 };
  create(TIMERS);
  malloc_trim(0);
  double before = resident("RssAnon:");
  use(TIMERS);
  printf("timer %g\n", (resident("RssAnon:") - before) / TIMERS);
  before = resident("RssAnon:");
  for (int i = 0; i < CONTEXTS; i++) sct_new_context("unused", 0);
  printf("context %g\n", (resident("RssAnon:") - before) / CONTEXTS);
}

static void measure_report(int timers) {
  create(timers);
  double start = seconds();
#pragma omp parallel
  use(timers);
  double used = seconds(), before = resident("VmHWM:");
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  fprintf(stderr, "first_use %g\nreport %g\nmemory %g\n", used - start, seconds() - used,
          resident("VmHWM:") - before);
}

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  if (strcmp(argv[1], "init") == 0) measure_init();
  if (strcmp(argv[1], "drift") == 0) measure_drift();
  if (strcmp(argv[1], "memory") == 0) measure_memory();
  if (argc < 3) return 0;
#ifdef WITH_MPI
  int rank, provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank && !freopen("/dev/null", "w", stderr)) return 1;
  MPI_Barrier(MPI_COMM_WORLD);
#endif
  measure_report((int)strtol(argv[2], NULL, 10));
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
