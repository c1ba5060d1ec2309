/* Spreads the clocks as a collective spreads its data. All ranks of a communicator make its
 * collectives in one order, so ours can follow each of them on the same communicator. */
#include "intercept/mpi/ideal/internal.h"
#include "intercept/mpi/lock.h"

#include <stdlib.h>

/* A blocking collective does not match a nonblocking one, so ours takes the program's form. */
#define SPREAD(blocking, nonblocking, ...)                                                         \
  (request ? nonblocking(__VA_ARGS__, request) : blocking(__VA_ARGS__))

static int spread(enum sct_flow flow, const double *own, double *others, int root, MPI_Comm comm,
                  MPI_Request *request) {
  switch (flow) {
  case SCT_FROM_ROOT:
    *others = *own;
    return SPREAD(PMPI_Bcast, PMPI_Ibcast, others, 1, MPI_DOUBLE, root, comm);
  case SCT_TO_ROOT:
    return SPREAD(PMPI_Reduce, PMPI_Ireduce, own, others, 1, MPI_DOUBLE, MPI_MAX, root, comm);
  case SCT_UPWARDS:
    return SPREAD(PMPI_Scan, PMPI_Iscan, own, others, 1, MPI_DOUBLE, MPI_MAX, comm);
  case SCT_NEIGHBOURS:
    return SPREAD(PMPI_Neighbor_allgather, PMPI_Ineighbor_allgather, own, 1, MPI_DOUBLE, others, 1,
                  MPI_DOUBLE, comm);
  default:
    return SPREAD(PMPI_Allreduce, PMPI_Iallreduce, own, others, 1, MPI_DOUBLE, MPI_MAX, comm);
  }
}

/* Where MPI has refused the program's call and yet returned success, it would refuse ours too. */
static bool is_possible(enum sct_flow flow, const struct sct_known_comm *known, int root) {
  if (flow == SCT_NEIGHBOURS) return known->has_topology;
  if (flow == SCT_UPWARDS) return !known->inter;
  if (known->inter && (root == MPI_ROOT || root == MPI_PROC_NULL)) return true;
  return root >= 0 && root < known->partners;
}

void sct_ideal_collective(enum sct_flow flow, MPI_Comm comm, int root, MPI_Request request) {
  const struct sct_known_comm *known = sct_followed_comm(comm);
  if (!known || known->peers == 1) return;
  if (!is_possible(flow, known, root)) {
    sct_ideal_lose(SCT_LOST_ERROR);
    return;
  }
  int count = flow == SCT_NEIGHBOURS ? known->sources : 1;
  struct sct_buffer *buffer = sct_ideal_alloc(sizeof *buffer + (size_t)count * sizeof(double));
  if (!buffer) return;
  buffer->stamp.clock = sct_keep_up() ? sct_ideal_time() : 0;
  buffer->request = MPI_REQUEST_NULL;
  buffer->comm = MPI_COMM_NULL;
  buffer->count = count;
  for (int i = 0; i < count; i++) buffer->clocks[i] = 0;
  bool blocking = request == MPI_REQUEST_NULL;
  int error = spread(flow, &buffer->stamp.clock, buffer->clocks, root, comm,
                     blocking ? NULL : &buffer->request);
  if (error) sct_ideal_failed(error);
  if (blocking) {
    sct_collective_end(buffer);
  } else {
    sct_channel_track(buffer, comm);
    sct_follow_collective(buffer, request);
  }
}

/* A window or a file, with a communicator of its ranks that the program cannot free. */
struct companion {
  struct sct_entry entry;
  MPI_Comm comm;
};

static struct sct_table companions;

void sct_ideal_opened(MPI_Comm comm, struct sct_ideal_object object) {
  const struct sct_known_comm *known = sct_followed_comm(comm);
  if (!known || known->inter) return;
  sct_ideal_collective(SCT_ALL_TO_ALL, comm, 0, MPI_REQUEST_NULL);
  MPI_Comm copy; /* by a split, since a duplicate would run the program's attribute callbacks */
  if (PMPI_Comm_split(comm, object.is_null ? MPI_UNDEFINED : 0, 0, &copy) || object.is_null) return;
  struct companion *companion = sct_ideal_alloc(sizeof *companion);
  if (!companion) return;
  companion->comm = copy;
  sct_known_comm(copy)->reach = SCT_REACH_WORLD;
  sct_mpi_lock();
  sct_table_add(&companions, &companion->entry, object.handle, object.is_file);
  sct_mpi_unlock();
}

static struct companion *companion_of(struct sct_ideal_object object) {
  if (object.is_null) return NULL;
  sct_mpi_lock();
  struct companion *companion = sct_table_find(&companions, object.handle, object.is_file);
  sct_mpi_unlock();
  if (!companion) sct_ideal_lose("the ideal network did not see a window or file being made");
  return companion;
}

void sct_ideal_together(struct sct_ideal_object object, MPI_Request request) {
  const struct companion *companion = companion_of(object);
  if (companion) sct_ideal_collective(SCT_ALL_TO_ALL, companion->comm, 0, request);
}

void sct_ideal_closing(struct sct_ideal_object object) {
  struct companion *companion = companion_of(object);
  if (!companion) return;
  sct_ideal_collective(SCT_ALL_TO_ALL, companion->comm, 0, MPI_REQUEST_NULL);
  sct_mpi_lock();
  sct_table_remove(&companions, &companion->entry);
  sct_mpi_unlock();
  sct_ideal_releasing(companion->comm, false);
  PMPI_Comm_free(&companion->comm);
  free(companion);
}
