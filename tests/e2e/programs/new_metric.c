/* Does what a new wrapper would: it adds a metric, books an amount late, and opens ranges. */
#include "hooks/hooks.h"

#include <mpi.h>
#include <pthread.h>
#include <sct.h>

static const struct sct_hooks *hooks;
static int energy;

static void *book_late(void *timer) {
  hooks->book(timer, energy, 1000);
  return NULL;
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(3, "model", MPI_COMM_WORLD);
  hooks = sct_hooks();
  /* The ranks number their metrics differently. */
  if (rank == 1) sct_new_counter("unused");
  energy = hooks->metric("energy", "J", "Energy used");
  int step = sct_new_timer("step"), solve = sct_new_timer("solve"),
      marked = hooks->program.range_named("marked");

  sct_start(step);
  hooks->count(energy, 1);
  hooks->program.range_begin(marked);
  hooks->count(energy, 20);
  sct_start(solve);
  hooks->count(energy, 100 * (rank + 1));
  const void *launched_in = hooks->open_timer();
  sct_stop(solve);
  hooks->program.range_end(marked);
  sct_stop(step);

  pthread_t thread;
  pthread_create(&thread, NULL, book_late, (void *)launched_in);
  pthread_join(thread, NULL);
  printf("the next handle is %d\n", sct_new_timer("next"));
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  sct_finalize();
  return MPI_Finalize();
}
