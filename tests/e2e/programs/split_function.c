/* The compiler makes a function of each region. Odd ranks are the slowest in all, but not in the
 * longer part. */
#include "../../machine/work.h"

#include <mpi.h>

__attribute__((noinline)) void solve(int rank) {
#pragma omp parallel num_threads(1)
  compute(rank % 2 ? 0.3 : 0.4);
#pragma omp parallel num_threads(1)
  compute(rank == 1 ? 0.24 : rank % 2 ? 0.2 : 0.04);
}

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  solve(rank);
  return MPI_Finalize();
}
