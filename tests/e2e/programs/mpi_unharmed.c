/* On 2 ranks: MPI calls leave errno and the floating-point state alone, and a wrong one calls the
 * error handler once. */
#define _GNU_SOURCE
#include "unharmed.h"

#include <mpi.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD

static int rank, value, result, handled;

/* MPI itself may change errno when it polls for another rank, so these calls stay on one. */
static void local_calls(MPI_Comm comm) {
  MPI_Request requests[2];
  MPI_Status statuses[2];
  UNHARMED(MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, comm));
  UNHARMED(MPI_Irecv(&result, 1, MPI_INT, 0, 0, comm, &requests[0]));
  UNHARMED(MPI_Issend(&value, 1, MPI_INT, 0, 0, comm, &requests[1]));
  UNHARMED(MPI_Waitall(2, requests, statuses));
  UNHARMED(MPI_Allreduce(&value, &result, 1, MPI_INT, MPI_SUM, comm));
  UNHARMED(MPI_Recv_init(&result, 1, MPI_INT, MPI_PROC_NULL, 0, comm, requests));
  UNHARMED(MPI_Start(requests));
  UNHARMED(MPI_Wait(requests, statuses));
  UNHARMED(MPI_Request_free(requests));
}

/* Some polls follow a sleep, and most are in a busy loop. One that misses lets MPI change errno. */
static void polls(MPI_Comm comm) {
  int found;
  for (int i = 0; i < 5000; i++) {
    if (i % 1000 == 0) usleep(200);
    UNHARMED(MPI_Iprobe(MPI_PROC_NULL, 0, comm, &found, MPI_STATUS_IGNORE));
  }
  for (int i = 0; i < 5; i++) {
    usleep(200);
    MPI_Iprobe(0, 0, comm, &found, MPI_STATUS_IGNORE);
  }
  if (fetestexcept(TRAPS)) complain("flags", "polls that miss");
}

/* The traps are still on. */
static void calls_between_ranks(void) {
  MPI_Request request;
  if (rank == 0) MPI_Ssend(&value, 1, MPI_INT, 1, 0, WORLD);
  if (rank == 1) MPI_Recv(&result, 1, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Iallreduce(&value, &result, 1, MPI_INT, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
  if (fetestexcept(TRAPS)) complain("flags", "calls between ranks");
}

static void count_error(MPI_Comm *comm, int *error, ...) { handled++; }

#define REFUSED(call)                                                                              \
  do {                                                                                             \
    handled = 0;                                                                                   \
    call;                                                                                          \
    if (handled != 1) complain("not handled once", #call);                                         \
  } while (0)

static void wrong_calls(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(count_error, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  REFUSED(MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_NULL));
  REFUSED(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
  REFUSED(MPI_Recv(&value, 1, MPI_INT, 7, 0, WORLD, MPI_STATUS_IGNORE));
  REFUSED(MPI_Bcast(&value, 1, MPI_INT, 7, WORLD));
  REFUSED(MPI_Barrier(MPI_COMM_NULL));
  REFUSED(MPI_Win_fence(0, MPI_WIN_NULL));
#ifdef MPICH /* whose handles are numbers, which it can check */
  REFUSED(MPI_Send(&value, 1, MPI_INT, 0, 0, 0));
  REFUSED(MPI_Send(&value, 1, MPI_INT, 0, 0, 12345));
  REFUSED(MPI_Send(&value, 1, 12345, 0, 0, WORLD));
  REFUSED(MPI_Win_fence(0, 12345));
#endif
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  local_calls(MPI_COMM_SELF);
  polls(MPI_COMM_SELF);
  calls_between_ranks();
  wrong_calls();
  give_verdict();
  return MPI_Finalize();
}
