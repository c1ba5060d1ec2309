/* Usage: slurm_job [RANK]
 * An MPI program that knows no libsct. Ten times it passes a number round a ring and adds it up.
 * Then the rank that is named hangs, and the others wait for it.
 *
 * It also stands in for the PMPI functions by which a tool would send, and each rank prints how
 * many messages that were not its own went over MPI_COMM_WORLD, and how many over other
 * communicators before MPI_Finalize. The empty ones that end the roll call inside MPI_Init do not
 * count. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int number, on_world, elsewhere, started;

#define SEND_PARAMETERS                                                                            \
  const void *buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm
#define COUNT_AND_SEND(name, ...)                                                                  \
  if (buffer != &number && (started || count))                                                     \
    ++*(comm == MPI_COMM_WORLD ? &on_world : &elsewhere);                                          \
  return ((__typeof__(&name))dlsym(RTLD_NEXT, #name))(buffer, count, type, to, tag, __VA_ARGS__)

int PMPI_Send(SEND_PARAMETERS) { COUNT_AND_SEND(PMPI_Send, comm); }
int PMPI_Ssend(SEND_PARAMETERS) { COUNT_AND_SEND(PMPI_Ssend, comm); }
int PMPI_Isend(SEND_PARAMETERS, MPI_Request *sent) { COUNT_AND_SEND(PMPI_Isend, comm, sent); }
int PMPI_Issend(SEND_PARAMETERS, MPI_Request *sent) { COUNT_AND_SEND(PMPI_Issend, comm, sent); }

int main(int argc, char **argv) {
  int rank, size, received, sum;
  MPI_Init(&argc, &argv);
  started = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  number = rank;
  for (int step = 0; step < 10; step++) {
    MPI_Request request;
    usleep(20000);
    /* The wildcards would catch a stray message, and spoil the sum. */
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Send(&number, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allreduce(&received, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  }
  while (argc > 1 && rank == strtol(argv[1], NULL, 10)) pause();
  MPI_Barrier(MPI_COMM_WORLD);
  int elsewhere_in_run = elsewhere;
  MPI_Finalize();
  printf("%d %d %d\n", sum, on_world, elsewhere_in_run);
}
