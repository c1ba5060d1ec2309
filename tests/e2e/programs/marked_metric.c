/* Counts inside timers and inside a range, which another tool's marks would open. */
#include "hooks/hooks.h"

#include <mpi.h>
#include <sct.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(3, "model", MPI_COMM_WORLD);
  const struct sct_range_hooks *ranges = &sct_hooks()->ranges;
  /* The ranks number their counters differently. */
  if (rank == 1) sct_new_counter("unused");
  int energy = sct_new_counter("energy"), step = sct_new_timer("step"),
      solve = sct_new_timer("solve");

  sct_start(step);
  sct_count(energy, 1);
  ranges->enter("marked", 6);
  sct_count(energy, 20);
  sct_start(solve);
  sct_count(energy, 1000 + 100 * (rank + 1));
  sct_stop(solve);
  ranges->leave("marked", 6);
  sct_stop(step);

  printf("the next handle is %d\n", sct_new_timer("next"));
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  sct_finalize();
  return MPI_Finalize();
}
