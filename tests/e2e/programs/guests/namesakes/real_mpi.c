/* A plugin that uses a real MPI, which it leaves running until the process ends. */
#include <mpi.h>
#include <stdlib.h>

static void finalize(void) { MPI_Finalize(); }

int solve(void) {
  int started, sum = 1;
  MPI_Initialized(&started);
  if (!started) {
    MPI_Init(NULL, NULL);
    atexit(finalize);
  }
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return sum;
}
