/* Marks its routines with fiat's DR_HOOK, as the first argument says. */
#include "../../../machine/work.h"

#include <fiat/drhook.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

static void mark(const char *name, int leaves, double *handle) {
  if (drhook_lhook) Dr_Hook(name, leaves, handle, __FILE__, 0, 0, 0);
}

#define ROUTINE(name, body)                                                                        \
  do {                                                                                             \
    double handle;                                                                                 \
    mark(name, 0, &handle);                                                                        \
    body;                                                                                          \
    mark(name, 1, &handle);                                                                        \
  } while (0)

enum { NAMES = 10000, LEVELS = 30, TINY_CALLS = 100000 };

/* Chains of routines, whose names are made in one buffer. */
static void chain(int number) {
  static char name[32];
  double handle;
  snprintf(name, sizeof name, "ROUTINE_%d", number);
  mark(name, 0, &handle);
  if ((number + 1) % LEVELS && number + 1 < NAMES) chain(number + 1);
  snprintf(name, sizeof name, "ROUTINE_%d", number);
  mark(name, 1, &handle);
}

static void model(void) {
  for (int step = 0; step < 2; step++)
    for (int number = 0; number < NAMES; number += LEVELS) ROUTINE("STEP", chain(number));
}

static void tiny(void) {
  for (int i = 0; i < TINY_CALLS; i++) ROUTINE("TINY", ROUTINE("TINIER", (void)0));
  usleep(100000);
}

/* Returns at once during a long spin-up. */
static void wakes_up(void) {
  for (int i = 0; i < TINY_CALLS + 200; i++) ROUTINE("LATE", if (i >= TINY_CALLS) usleep(1000));
}

/* A short routine that calls a long one once. */
static void rare_child(void) {
  for (int i = 0; i < TINY_CALLS; i++)
    ROUTINE("GUARD", if (i == TINY_CALLS / 2) ROUTINE("RARE", usleep(50000)));
}

/* Empty but for a few steps, the first of which comes late. */
static void output(void) {
  for (int i = 1; i <= TINY_CALLS; i++)
    ROUTINE("STEP", ROUTINE("OUTPUT", if (i % (TINY_CALLS / 5) == 0) usleep(200000)));
}

static void descend(int depth) {
  if (depth) ROUTINE("EVEN", ROUTINE("ODD", (usleep(1000), descend(depth - 1))));
}

static void team(void) {
#ifdef _OPENMP
#pragma omp parallel for num_threads(2) schedule(static, 1)
#endif
  for (int i = 0; i < 2; i++) ROUTINE("COLUMNS", compute(0.1 + 0.2 * i));
}

#ifdef WITH_MPI
static void ranks(void) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 10; step++) {
    ROUTINE("RADIATION", compute(rank ? 0.03 : 0.01));
    ROUTINE("HALO", MPI_Barrier(MPI_COMM_WORLD));
  }
}
#endif

static const struct {
  const char *name;
  void (*run)(void);
} cases[] = {
    {"model", model},           {"tiny", tiny}, {"wakes_up", wakes_up},
    {"rare_child", rare_child}, {"team", team}, {"output", output},
#ifdef WITH_MPI
    {"ranks", ranks},
#endif
};

int main(int argc, char **argv) {
#ifdef WITH_MPI
  MPI_Init(&argc, &argv);
#endif
  drhook_init(argc, argv);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (strcmp(argv[1], cases[i].name) == 0) ROUTINE("MAIN", cases[i].run());
  if (strcmp(argv[1], "recursion") == 0) ROUTINE("MAIN", descend(200));
  puts("done");
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
