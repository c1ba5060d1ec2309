#include "cli/baseline/probes.h"

#include <stdlib.h>
#include <string.h>

const char sct_model[] = "mpi";

static MPI_Win window;

void sct_model_begin(void) { MPI_Init(NULL, NULL); }

void sct_model_end(void) { MPI_Finalize(); }

bool sct_model_allocate(struct sct_team *team) {
  static char *buffers;
  buffers = malloc(2 * team->room);
  if (!buffers) return false;
  team->send = buffers;
  team->receive = buffers + team->room;
  return true;
}

bool sct_one_sided_begin(const struct sct_team *team) {
  void *memory;
  MPI_Comm_set_errhandler(team->comm, MPI_ERRORS_RETURN);
  int made = MPI_Win_allocate((MPI_Aint)team->largest, 1, MPI_INFO_NULL, team->comm, &memory,
                              &window) == MPI_SUCCESS;
  MPI_Comm_set_errhandler(team->comm, MPI_ERRORS_ARE_FATAL);
  MPI_Allreduce(MPI_IN_PLACE, &made, 1, MPI_INT, MPI_LAND, team->comm);
  if (!made) return false;
  memset(memory, 0, team->largest);
  MPI_Barrier(team->comm);
  MPI_Win_lock_all(0, window);
  return true;
}

void sct_one_sided_end(void) {
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

SCT_PROBE(ping_pong) {
  int other = 1 - team->rank;
  if (team->rank == 0) MPI_Send(team->send, bytes, MPI_BYTE, other, 0, team->comm);
  MPI_Recv(team->receive, bytes, MPI_BYTE, other, 0, team->comm, MPI_STATUS_IGNORE);
  if (team->rank == 1) MPI_Send(team->send, bytes, MPI_BYTE, other, 0, team->comm);
}

SCT_PROBE(exchange) {
  int other = 1 - team->rank;
  MPI_Sendrecv(team->send, bytes, MPI_BYTE, other, 0, team->receive, bytes, MPI_BYTE, other, 0,
               team->comm, MPI_STATUS_IGNORE);
}

SCT_PROBE(put) {
  if (team->rank != 0) return;
  MPI_Put(team->send, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, window);
  MPI_Win_flush(1, window);
}

SCT_PROBE(get) {
  if (team->rank != 0) return;
  MPI_Get(team->receive, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, window);
  MPI_Win_flush(1, window);
}

static int doubles(int bytes) { return bytes / (int)sizeof(double); }

SCT_PROBE(accumulate) {
  if (team->rank != 0) return;
  MPI_Accumulate(team->send, doubles(bytes), MPI_DOUBLE, 1, 0, doubles(bytes), MPI_DOUBLE, MPI_SUM,
                 window);
  MPI_Win_flush(1, window);
}

SCT_PROBE(barrier) { MPI_Barrier(team->comm); }

/* The root moves on with each turn. A fixed one would run ahead and overlap its calls. */
static int root(const struct sct_team *team, int turn) { return turn % team->size; }

SCT_PROBE(broadcast) { MPI_Bcast(team->receive, bytes, MPI_BYTE, root(team, turn), team->comm); }

SCT_PROBE(reduce) {
  MPI_Reduce(team->send, team->receive, doubles(bytes), MPI_DOUBLE, MPI_SUM, root(team, turn),
             team->comm);
}

SCT_PROBE(allreduce) {
  MPI_Allreduce(team->send, team->receive, doubles(bytes), MPI_DOUBLE, MPI_SUM, team->comm);
}

SCT_PROBE(gather) {
  MPI_Gather(team->send, bytes, MPI_BYTE, team->receive, bytes, MPI_BYTE, root(team, turn),
             team->comm);
}

SCT_PROBE(scatter) {
  MPI_Scatter(team->send, bytes, MPI_BYTE, team->receive, bytes, MPI_BYTE, root(team, turn),
              team->comm);
}

SCT_PROBE(allgather) {
  MPI_Allgather(team->send, bytes, MPI_BYTE, team->receive, bytes, MPI_BYTE, team->comm);
}

SCT_PROBE(alltoall) {
  MPI_Alltoall(team->send, bytes, MPI_BYTE, team->receive, bytes, MPI_BYTE, team->comm);
}

const struct sct_probe sct_probes[] = {
    {"MPI_Send", false, SCT_ONE_BLOCK, .run = ping_pong, .round_trip = true},
    {"MPI_Sendrecv", false, SCT_ONE_BLOCK, .run = exchange},
    {"MPI_Put", false, SCT_ONE_BLOCK, .run = put, .one_sided = true},
    {"MPI_Get", false, SCT_ONE_BLOCK, .run = get, .one_sided = true},
    {"MPI_Accumulate", false, SCT_ONE_BLOCK, .run = accumulate, .one_sided = true},
    {"MPI_Barrier", true, SCT_NO_PAYLOAD, .run = barrier},
    {"MPI_Bcast", true, SCT_ONE_BLOCK, .run = broadcast},
    {"MPI_Reduce", true, SCT_ONE_BLOCK, .run = reduce},
    {"MPI_Allreduce", true, SCT_ONE_BLOCK, .run = allreduce},
    {"MPI_Gather", true, SCT_BLOCK_PER_RANK, .run = gather},
    {"MPI_Scatter", true, SCT_BLOCK_PER_RANK, .run = scatter},
    {"MPI_Allgather", true, SCT_BLOCK_PER_RANK, .run = allgather},
    {"MPI_Alltoall", true, SCT_BLOCK_PER_RANK, .run = alltoall},
    {0},
};
