/* Carries stamps between ranks without ever blocking. They share one communicator and one tag, so
 * the program loses no communicators to us, and nothing here depends on how its receives match. */
#include "intercept/mpi/ideal/internal.h"
#include "intercept/mpi/lock.h"

#include <stdlib.h>

static MPI_Comm channel;
static int own_rank;
static MPI_Request listening;
static struct sct_stamp incoming;
static long long sent_minus_received;
static STAILQ_HEAD(, sct_buffer) discarded = STAILQ_HEAD_INITIALIZER(discarded);
static LIST_HEAD(, sct_buffer) collectives = LIST_HEAD_INITIALIZER(collectives);

void sct_channel_open(void) {
  PMPI_Comm_dup(MPI_COMM_WORLD, &channel);
  PMPI_Comm_rank(channel, &own_rank);
  PMPI_Recv_init(&incoming, sizeof incoming, MPI_BYTE, MPI_ANY_SOURCE, 0, channel, &listening);
  PMPI_Start(&listening);
}

void sct_channel_track(struct sct_buffer *buffer, MPI_Comm comm) {
  buffer->comm = comm;
  buffer->anchor = MPI_REQUEST_NULL;
  sct_mpi_lock();
  LIST_INSERT_HEAD(&collectives, buffer, in_flight);
  sct_mpi_unlock();
}

static bool is_done(struct sct_buffer *buffer) {
  int done = 1;
  if (buffer->request != MPI_REQUEST_NULL) PMPI_Test(&buffer->request, &done, MPI_STATUS_IGNORE);
  if (done && buffer->comm != MPI_COMM_NULL) {
    LIST_REMOVE(buffer, in_flight);
    buffer->comm = MPI_COMM_NULL;
    if (buffer->anchor != MPI_REQUEST_NULL) PMPI_Request_free(&buffer->anchor);
  }
  return done;
}

bool sct_channel_done(struct sct_buffer *buffer) {
  sct_mpi_lock();
  bool done = is_done(buffer);
  sct_mpi_unlock();
  return done;
}

/* Whether a collective of ours is still under way on `comm`. With `anchor`, each gets a request
 * that is never started: MPI does not destroy a communicator that a request refers to. */
static bool is_in_use(MPI_Comm comm, bool anchor) {
  bool in_use = false;
  sct_mpi_lock();
  for (struct sct_buffer *buffer = LIST_FIRST(&collectives), *next; buffer; buffer = next) {
    next = LIST_NEXT(buffer, in_flight);
    if (buffer->comm != comm || is_done(buffer)) continue;
    in_use = true;
    if (anchor) PMPI_Recv_init(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, 0, comm, &buffer->anchor);
  }
  sct_mpi_unlock();
  return in_use;
}

/* Our collective can outlast the program's. Open MPI then crashes if the communicator is freed,
 * and MPICH puts off the program's delete callbacks. So we wait for it, but not without end, as
 * programs count on MPI_Comm_free not to wait for other ranks. */
void sct_ideal_releasing(MPI_Comm comm, bool disconnects) {
  if (!is_in_use(comm, false)) return;
  double start = PMPI_Wtime();
  for (bool overdue = false; is_in_use(comm, overdue) && !overdue;)
    overdue = !disconnects && PMPI_Wtime() - start > SCT_OVERDUE;
}

static void retry_oldest(void) {
  struct sct_buffer *buffer = STAILQ_FIRST(&discarded);
  if (!buffer) return;
  STAILQ_REMOVE_HEAD(&discarded, link);
  if (is_done(buffer))
    free(buffer);
  else
    STAILQ_INSERT_TAIL(&discarded, buffer, link);
}

/* Two tries for each buffer that comes in keep the queue near the number in flight. */
static void discard(struct sct_buffer *buffer) {
  STAILQ_INSERT_TAIL(&discarded, buffer, link);
  retry_oldest();
  retry_oldest();
}

void sct_channel_discard(struct sct_buffer *buffer) {
  sct_mpi_lock();
  discard(buffer);
  sct_mpi_unlock();
}

void sct_channel_send(int world_rank, struct sct_stamp stamp) {
  struct sct_buffer *buffer = sct_ideal_alloc(sizeof *buffer);
  if (!buffer) return;
  buffer->comm = MPI_COMM_NULL;
  buffer->stamp = stamp;
  buffer->stamp.sender = own_rank;
  sct_mpi_lock();
  PMPI_Isend(&buffer->stamp, sizeof stamp, MPI_BYTE, world_rank, 0, channel, &buffer->request);
  sent_minus_received++;
  discard(buffer);
  sct_mpi_unlock();
}

bool sct_channel_receive(struct sct_stamp *stamp) {
  int arrived = 0;
  sct_mpi_lock();
  PMPI_Test(&listening, &arrived, MPI_STATUS_IGNORE);
  if (arrived) {
    *stamp = incoming;
    sent_minus_received--;
    PMPI_Start(&listening);
  }
  sct_mpi_unlock();
  return arrived;
}

/* MPI_Finalize may warn about a message that nobody received, or wait for it. */
void sct_channel_close(void) {
  for (long long in_flight = 1; in_flight;) {
    struct sct_stamp stamp;
    while (sct_channel_receive(&stamp)) continue;
    PMPI_Allreduce(&sent_minus_received, &in_flight, 1, MPI_LONG_LONG, MPI_SUM, channel);
  }
  while (!LIST_EMPTY(&collectives)) is_done(LIST_FIRST(&collectives));
  while (!STAILQ_EMPTY(&discarded)) retry_oldest();
  PMPI_Cancel(&listening);
  PMPI_Wait(&listening, MPI_STATUS_IGNORE);
  PMPI_Request_free(&listening);
  PMPI_Comm_free(&channel);
}

void sct_collective_end(struct sct_buffer *buffer) {
  struct sct_patience patience = {0};
  while (!sct_channel_done(buffer)) {
    if (sct_keep_waiting(&patience)) continue;
    sct_channel_discard(buffer);
    return;
  }
  for (int i = 0; i < buffer->count && sct_following(); i++) sct_catch_up(buffer->clocks[i]);
  free(buffer);
}
