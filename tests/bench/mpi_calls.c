/* What the MPI wrappers add to a call, on 2 ranks. Each figure is the least of many short rounds
 * that alternate between MPI_X and the bare PMPI_X, so both see the same machine. */
#include "sources/ticks.h"

#include <math.h>
#include <mpi.h>
#include <sct.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 300, CALLS = 200 };

#define CALL(name) (wrapped ? MPI_##name : PMPI_##name)

static int rank;
static double in, out;

static void send_to_nobody(bool wrapped) {
  for (int i = 0; i < CALLS; i++) CALL(Send)(&in, 1, MPI_DOUBLE, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
}

static void reduce_alone(bool wrapped) {
  for (int i = 0; i < CALLS; i++) CALL(Allreduce)(&in, &out, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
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

static void allreduce(bool wrapped) {
  for (int i = 0; i < CALLS; i++)
    CALL(Allreduce)(&in, &out, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void two_clock_reads(bool wrapped) {
  static volatile uint64_t sum;
  for (int i = 0; i < CALLS && wrapped; i++) {
    uint64_t start = sct_counter();
    sum += sct_counter() - start;
  }
}

struct cost {
  double bare, wrapped; /* ns */
};

static struct cost measure(void (*round)(bool wrapped)) {
  double least[2] = {INFINITY, INFINITY};
  for (int i = 0; i < 2 * ROUNDS; i++) {
    PMPI_Barrier(MPI_COMM_WORLD);
    double start = PMPI_Wtime();
    round(i % 2);
    least[i % 2] = fmin(least[i % 2], (PMPI_Wtime() - start) * 1e9 / CALLS);
  }
  PMPI_Allreduce(MPI_IN_PLACE, least, 2, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return (struct cost){least[0], least[1]};
}

static void show_call(const char *name, void (*round)(bool wrapped), double clock) {
  struct cost cost = measure(round);
  if (rank == 0)
    printf("%-34s %6.1f ns bare, %6.1f wrapped: two clock reads (%.1f) %+.1f ns, limit +15\n", name,
           cost.bare, cost.wrapped, clock, cost.wrapped - cost.bare - clock);
}

static void show_ratio(const char *name, void (*round)(bool wrapped), bool ideal) {
  struct cost cost = measure(round);
  if (rank > 0) return;
  printf("%-15s %-18s %6.0f ns bare, %6.0f wrapped: %.2f times\n", name, ideal ? "with a log" : "",
         cost.bare, cost.wrapped, cost.wrapped / cost.bare);
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(0, "bench", MPI_COMM_WORLD);
  sct_start(sct_timer("calls"));
  bool ideal = getenv("SCT_IDEAL_NETWORK");
  if (!ideal) {
    double clock = measure(two_clock_reads).wrapped;
    show_call("MPI_Send to MPI_PROC_NULL", send_to_nobody, clock);
    show_call("MPI_Allreduce on MPI_COMM_SELF", reduce_alone, clock);
  }
  show_ratio("8-byte exchange", exchange, ideal);
  show_ratio("MPI_Allreduce", allreduce, ideal);
  return MPI_Finalize();
}
