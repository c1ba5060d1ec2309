/* Call stacks whose frames each use a known CPU time. */
#include "../../machine/work.h"

#include <sct.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#define ROUTINE __attribute__((noinline)) void

static int rank;

ROUTINE flux(double seconds) { compute(seconds); }
ROUTINE cloud(double seconds) { compute(seconds); }
ROUTINE rain(double seconds) { compute(seconds); }

ROUTINE physics(double seconds) {
  cloud(seconds);
  rain(seconds);
  flux(seconds);
}

ROUTINE dynamics(void) {
  flux(0.08);
  compute(0.04);
}

ROUTINE callers(void) {
  physics(0.16);
  dynamics();
}

ALWAYS_INLINE void advect(void) { compute(0.16); }
ALWAYS_INLINE void diffuse(void) { compute(0.12); }

ROUTINE recurse(int depth) { depth ? recurse(depth - 1) : flux(0.2); }

ROUTINE region(void) {
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
#endif
  cloud(0.2);
}

ROUTINE timed(void) {
  SCT_SCOPE("step");
  dynamics();
}

/* Of stacks_library.c, which the test builds under the name of some well-known library. */
void dgemm_(double seconds), H5Dwrite(double seconds);

ROUTINE multiply(void) {
  compute(0.04);
  dgemm_(0.36); /* the product */
}

ROUTINE write_field(void) {
  compute(0.02);
  H5Dwrite(0.38);
}

ROUTINE output(void) {
  flux(0.2);
  if (rank == 0) write_field();
}

ROUTINE step_and_flush(FILE *log) {
  flux(0.2);
  fputs("step\n", log);
  fflush(log);
}

#ifdef WITH_MPI
ROUTINE barrier(void) { MPI_Barrier(MPI_COMM_WORLD); }

ROUTINE sum_up(void) {
  MPI_Allreduce(MPI_IN_PLACE, &(int){1}, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
}

ROUTINE residual(void) { sum_up(); }
ROUTINE energy(void) { sum_up(); }

ROUTINE uneven(void) {
  dynamics();
  physics(rank ? 0.24 : 0.04);
  residual();
  flux(rank ? 0.04 : 0.08);
  energy();
}
#endif

int main(int count, char **arguments) {
  const char *what = arguments[count - 1];
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(what, "uneven") == 0) uneven();
  if (strcmp(what, "tail") == 0) step_and_flush(fopen("log", "w")), flux(0.1 * rank), barrier();
#endif
  if (strcmp(what, "callers") == 0) callers();
  if (strcmp(what, "inlined") == 0) advect(), diffuse(), flux(0.08);
  if (strcmp(what, "scattered") == 0) physics(0.04), dynamics(), flux(0.12);
  if (strcmp(what, "recursion") == 0) recurse(500);
  if (strcmp(what, "region") == 0) region();
  if (strcmp(what, "timed") == 0) timed();
  if (strcmp(what, "library") == 0) multiply();
  if (strcmp(what, "output") == 0) output();
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
