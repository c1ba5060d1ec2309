/* Twenty short steps, but for the fourteenth of rank 1. */
#include <mpi.h>
#include <sct.h>
#include <time.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 1; step <= 20; step++) {
    SCT_SCOPE("step");
    nanosleep(&(struct timespec){.tv_nsec = rank == 1 && step == 14 ? 900000000 : 5000000}, NULL);
    sct_progress(600, "s");
  }
  MPI_Finalize();
  return 0;
}
