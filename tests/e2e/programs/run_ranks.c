/* An MPI program that knows no libsct. Between MPI_Init and MPI_Finalize, thread 0 of rank 0 uses
 * 0.2 s of CPU time and every other thread 0.1 s. */
#include "../../machine/work.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
  const char *word = argc > 1 ? argv[1] : "";
  int rank, provided;
  if (!strcmp(word, "linger")) usleep(300000);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (!strcmp(word, "quit")) {
    /* MPICH's launcher may die of SIGPIPE, and lose all output, if it has to kill a rank that is
     * still in the roll call of MPI_Init. */
    MPI_Barrier(MPI_COMM_WORLD);
    return 3;
  }
  if (!strcmp(word, "system") && system(argv[2]) != 0) return 1;
#pragma omp parallel for
  for (int i = 0; i < 2; i++) compute(rank == 0 && i == 0 ? 0.2 : 0.1);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  if (!strcmp(word, "linger")) usleep(300000);
}
