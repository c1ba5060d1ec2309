/* What the MPI wrappers add to a call, on 2 ranks. Short rounds alternate between MPI_X and the
 * bare PMPI_X, so that both see the same machine, and each figure is the median of them.
 *
 * Usage: mpi_calls EXCHANGES. So many come first. With 0, all rounds fit into the replay's log.
 * After a million, its windows are so far apart that nearly all rounds lie between them.
 * Prints a name, the bare call's nanoseconds and what the wrappers add on each line. */
#include "median.h"
#include "sources/ticks.h"

#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 81, CALLS = 200 };

#define CALL(name) (wrapped ? MPI_##name : PMPI_##name)

static int rank;
static double in, out;

static void send_to_nobody(bool wrapped) {
  for (int i = 0; i < CALLS; i++) CALL(Send)(&in, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

static void exchange(bool wrapped) {
  for (int i = 0; i < CALLS; i++) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    CALL(Irecv)(&out, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, &requests[0]);
    CALL(Isend)(&in, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, &requests[1]);
    CALL(Waitall)(2, requests, statuses);
  }
}

static volatile uint64_t timed_ticks;

#define TIMED(call)                                                                                \
  do {                                                                                             \
    uint64_t start = wrapped ? sct_counter() : 0;                                                  \
    (call);                                                                                        \
    if (wrapped) timed_ticks += sct_counter() - start;                                             \
  } while (0)

/* The least that timing each call can cost. */
static void exchange_with_reads(bool wrapped) {
  for (int i = 0; i < CALLS; i++) {
    MPI_Request requests[2];
    MPI_Status statuses[2];
    TIMED(PMPI_Irecv(&out, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, &requests[0]));
    TIMED(PMPI_Isend(&in, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, &requests[1]));
    TIMED(PMPI_Waitall(2, requests, statuses));
  }
}

static void allreduce(bool wrapped) {
  for (int i = 0; i < CALLS; i++)
    CALL(Allreduce)(&in, &out, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void two_clock_reads(bool wrapped) {
  for (int i = 0; i < CALLS && wrapped; i++) TIMED((void)0);
}

static double nanoseconds_of(void (*round)(bool wrapped), bool wrapped) {
  PMPI_Barrier(MPI_COMM_WORLD);
  double start = PMPI_Wtime();
  round(wrapped);
  return (PMPI_Wtime() - start) * 1e9 / CALLS;
}

static void measure(const char *name, void (*round)(bool wrapped)) {
  double bare[ROUNDS], added[ROUNDS];
  for (int i = 0; i < ROUNDS; i++) {
    bare[i] = nanoseconds_of(round, false);
    added[i] = nanoseconds_of(round, true) - bare[i];
  }
  if (rank == 0) printf("%s %.3f %.3f\n", name, median(bare, ROUNDS), median(added, ROUNDS));
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long before = strtol(argv[1], NULL, 10); before > 0; before -= CALLS) exchange(true);
  measure("reads", two_clock_reads);
  measure("exchange", exchange);
  measure("floor", exchange_with_reads);
  measure("allreduce", allreduce);
  measure("nobody", send_to_nobody);
  return MPI_Finalize();
}
