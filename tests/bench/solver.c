/* A stencil solver with a halo exchange, a reduction and a parallel region in every step. It prints
 * the seconds of a typical block of steps, which is long enough to hold a few samples. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 256, STEPS = 256, BLOCKS = 15 };

static double grids[2][SIDE][SIDE];

static void step(double (*old)[SIDE], double (*new)[SIDE], int partner) {
  MPI_Sendrecv(old[1], SIDE, MPI_DOUBLE, partner, 0, old[0], SIDE, MPI_DOUBLE, partner, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  double heat = 0;
#pragma omp parallel for reduction(+ : heat)
  for (int i = 1; i < SIDE - 1; i++) {
    for (int j = 1; j < SIDE - 1; j++) {
      new[i][j] = 1 + 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]);
      heat += new[i][j];
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static int order(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(void) {
  int provided, rank, size;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  double seconds[BLOCKS];
  for (int block = 0; block < BLOCKS; block++) {
    double began = MPI_Wtime();
    for (int i = 0; i < STEPS; i++) step(grids[i % 2], grids[1 - i % 2], size - 1 - rank);
    seconds[block] = MPI_Wtime() - began;
  }
  qsort(seconds, BLOCKS, sizeof *seconds, order);
  if (rank == 0) printf("%.9f\n", seconds[BLOCKS / 2]);
  MPI_Finalize();
}
