/* Has a PMPI layer, attribute callbacks and an error handler, and counts their calls. */
#include "guest.h"

#include <mpi.h>

static int reductions, others, copies, errors, parting_word;

int MPI_Allreduce(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  reductions++;
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Bcast(void *data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  others++;
  return PMPI_Bcast(data, count, type, root, comm);
}

static int on_copy(MPI_Comm comm, int key, void *state, void *in, void *out, int *keep) {
  (void)comm, (void)key, (void)state, (void)in, (void)out;
  copies++;
  *keep = 0;
  return MPI_SUCCESS;
}

/* MPI_Finalize calls this while MPI still works, and rank 0 waits for it before its own. */
static int on_finalize(MPI_Comm comm, int key, void *value, void *state) {
  (void)comm, (void)key, (void)value, (void)state;
  return rank == 1 ? MPI_Send(&(int){42}, 1, MPI_INT, 0, 0, MPI_COMM_WORLD) : MPI_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI gives the type. */
static void on_error(MPI_Comm *comm, int *error, ...) { errors += comm && *error; }

int main(void) {
  begin();
  int key;
  MPI_Comm_create_keyval(on_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &key, NULL);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  MPI_Send(&key, 1, MPI_INT, 0, 0, MPI_COMM_NULL);
  long sum = step();
  REPORT();
  if (rank == 0)
    MPI_Recv(&parting_word, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
  MPI_Finalize();
  SAY("sum %ld, word %d; %d reductions, %d others, %d copies, %d errors\n", sum, parting_word,
      reductions, others, copies, errors);
}
