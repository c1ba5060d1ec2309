/* A stencil solver with a halo exchange, a reduction and a parallel region in every step. It reads
 * a number of steps, takes them, and prints their CPU time in seconds, until its input ends. That
 * is the user and system time of all its threads. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* The grids are small and swept many times in a step, so that solvers which take turns on one CPU
 * do not push each other out of its cache. */
enum { SIDE = 64, SWEEPS = 17 };

static double grids[2][SIDE][SIDE];

static void step(double (*old)[SIDE], double (*new)[SIDE], int partner) {
  MPI_Sendrecv(old[1], SIDE, MPI_DOUBLE, partner, 0, old[0], SIDE, MPI_DOUBLE, partner, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  double heat = 0;
#pragma omp parallel for reduction(+ : heat)
  for (int i = 1; i < SIDE - 1; i++) {
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      for (int j = 1; j < SIDE - 1; j++) {
        new[i][j] = sweep + 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]);
        heat += new[i][j];
      }
    }
  }
  MPI_Allreduce(MPI_IN_PLACE, &heat, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static double cpu_seconds(void) {
  struct timespec used;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

int main(void) {
  int provided, rank, size;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (char line[32]; fgets(line, sizeof line, stdin);) {
    long steps = strtol(line, NULL, 10);
    double began = cpu_seconds();
    for (long i = 0; i < steps; i++) step(grids[i % 2], grids[1 - i % 2], size - 1 - rank);
    printf("seconds %.9f\n", cpu_seconds() - began);
    fflush(stdout);
  }
  MPI_Finalize();
}
