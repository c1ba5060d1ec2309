/* Does what argv[1] names, which the replay cannot follow, and then on 2 ranks what it can. */
#include "mpi_script.h"

#include <mpi.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static bool is_child;

static void exchange(MPI_Comm comm, int tag) {
  int size;
  MPI_Comm_size(comm, &size);
  if (size != 2) return;
  for (int i = 0; i < 5; i++) {
    int mine = rank + i, theirs = -1, sum = -1;
    MPI_Request requests[3];
    MPI_Irecv(&theirs, 1, MPI_INT, MPI_ANY_SOURCE, tag, comm, &requests[0]);
    MPI_Issend(&mine, 1, MPI_INT, !rank, 0, comm, &requests[1]);
    MPI_Iallreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, comm, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Barrier(comm);
    if (theirs != !rank + i || sum != 2 * i + 1) check(0);
  }
}

static void *exchange_on(void *comm) {
  exchange(*(MPI_Comm *)comm, 0);
  return NULL;
}

static void second_thread_on_rank_0(void) {
  MPI_Comm copy;
  MPI_Comm_dup(WORLD, &copy);
  pthread_t thread = {0};
  if (rank == 0) pthread_create(&thread, NULL, exchange_on, &copy);
  exchange(WORLD, 0);
  if (rank == 0) pthread_join(thread, NULL);
  if (rank == 1) exchange_on(&copy);
}

static void lock(void) {
  MPI_Win window;
  int *memory;
  MPI_Win_allocate(16, 4, MPI_INFO_NULL, WORLD, &memory, &window);
  if (rank == 0) MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window), MPI_Win_unlock(1, window);
  MPI_Win_free(&window);
}

static void unseen_send(void) {
  int value = rank;
  if (rank == 1) PMPI_Send(&value, 1, MPI_INT, 0, 5, WORLD);
  if (rank == 0) MPI_Recv(&value, 1, MPI_INT, 1, 5, WORLD, MPI_STATUS_IGNORE);
  check(value == 1);
}

static void truncation(void) {
  int two[2] = {0}, class;
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  if (rank == 1) MPI_Send(two, 2, MPI_INT, 0, 5, WORLD);
  if (rank == 1) return;
  MPI_Error_class(MPI_Recv(two, 1, MPI_INT, 1, 5, WORLD, MPI_STATUS_IGNORE), &class);
  check(class == MPI_ERR_TRUNCATE);
}

static void freed_wildcard(void) {
  static int value;
  MPI_Request request;
  if (rank == 0) MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 5, WORLD, &request);
  if (rank == 0) MPI_Request_free(&request);
  MPI_Barrier(WORLD);
  if (rank == 1) MPI_Send(&rank, 1, MPI_INT, 0, 5, WORLD);
}

static void persistent_collective(void) {
  MPI_Request request;
#if defined OPEN_MPI && OMPI_MAJOR_VERSION < 5
  MPIX_Barrier_init(WORLD, MPI_INFO_NULL, &request);
#else
  MPI_Barrier_init(WORLD, MPI_INFO_NULL, &request);
#endif
  MPI_Start(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
}

static void spawn(char *program) {
  MPI_Comm other;
  MPI_Comm_get_parent(&other);
  is_child = other != MPI_COMM_NULL;
  if (!is_child)
    MPI_Comm_spawn(program, (char *[]){"spawn", NULL}, 2, MPI_INFO_NULL, 0, WORLD, &other,
                   MPI_ERRCODES_IGNORE);
  int value = is_child;
  MPI_Sendrecv_replace(&value, 1, MPI_INT, rank, 0, rank, 0, other, MPI_STATUS_IGNORE);
  check(value == !is_child);
  MPI_Barrier(other);
  MPI_Comm_disconnect(&other);
}

static int last_words(MPI_Comm self, int key, void *value, void *extra) {
  exchange(WORLD, 0);
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  int provided, key;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(WORLD, &rank);
  if (!strcmp(argv[1], "thread")) second_thread_on_rank_0();
  if (!strcmp(argv[1], "lock")) lock();
  if (!strcmp(argv[1], "unseen")) unseen_send();
  if (!strcmp(argv[1], "truncation")) truncation();
  if (!strcmp(argv[1], "wildcard")) freed_wildcard();
  if (!strcmp(argv[1], "persistent")) persistent_collective();
  if (!strcmp(argv[1], "spawn")) spawn(argv[0]);
  exchange(WORLD, MPI_ANY_TAG);
  if (!is_child) {
    begin("afterwards"), work(1 + 4 * rank), MPI_Barrier(WORLD), expect(5);
    script_report();
  }
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, last_words, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  return MPI_Finalize();
}
