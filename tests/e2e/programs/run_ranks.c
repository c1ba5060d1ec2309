/* An MPI program that knows no libsct. Between MPI_Init and MPI_Finalize, thread 0 of rank 0 uses
 * 0.2 s of CPU time and every other thread 0.1 s. Each rank prints its work and its time. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double burn(double amount) {
  double start = seconds(CLOCK_MONOTONIC), until = seconds(CLOCK_THREAD_CPUTIME_ID) + amount;
  while (seconds(CLOCK_THREAD_CPUTIME_ID) < until) continue;
  return seconds(CLOCK_MONOTONIC) - start;
}

int main(int argc, char **argv) {
  const char *word = argc > 1 ? argv[1] : "";
  int rank, provided;
  if (!strcmp(word, "linger")) usleep(300000);
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  double start = seconds(CLOCK_MONOTONIC), useful = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (!strcmp(word, "quit")) return 3;
  if (!strcmp(word, "system") && system(argv[2]) != 0) return 1;
#pragma omp parallel for reduction(+ : useful)
  for (int i = 0; i < 2; i++) useful += burn(rank == 0 && i == 0 ? 0.2 : 0.1);
  MPI_Barrier(MPI_COMM_WORLD);
  printf("%f %f\n", useful, seconds(CLOCK_MONOTONIC) - start);
  MPI_Finalize();
  if (!strcmp(word, "linger")) usleep(300000);
}
