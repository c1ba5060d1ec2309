/* Naming a communicator, and a message in it, so that both ends agree without talking. */
#include "intercept/mpi/ideal/internal.h"
#include "intercept/mpi/lock.h"

#include <stdlib.h>

static int in_world(MPI_Comm comm, bool remote, int rank) {
  MPI_Group group, world;
  int world_rank = MPI_UNDEFINED;
  (remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, 1, &rank, world, &world_rank);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  return world_rank;
}

static bool all_in_world(MPI_Comm comm, bool remote, int ranks) {
  for (int rank = 0; rank < ranks; rank++)
    if (in_world(comm, remote, rank) == MPI_UNDEFINED) return false;
  return true;
}

struct sct_known_comm *sct_followed_comm(MPI_Comm comm) {
  if (!comm || comm == MPI_COMM_NULL) return NULL;
  struct sct_known_comm *known = sct_known_comm(comm);
  if (known->reach == SCT_REACH_UNKNOWN) {
    bool inside = all_in_world(comm, false, known->size) &&
                  (!known->inter || all_in_world(comm, true, known->partners));
    known->reach = inside ? SCT_REACH_WORLD : SCT_REACH_BEYOND;
  }
  if (known->reach == SCT_REACH_WORLD) return known;
  sct_ideal_lose(known->size ? SCT_LOST_BEYOND : SCT_LOST_ERROR);
  return NULL;
}

static int destination_of(MPI_Comm comm, struct sct_known_comm *known, int to) {
  if (comm == MPI_COMM_WORLD) return to;
  sct_mpi_lock();
  if (!known->world_ranks) known->world_ranks = calloc((size_t)known->partners, sizeof(int));
  int uncached = 0, *slot = known->world_ranks ? &known->world_ranks[to] : &uncached;
  if (!*slot) *slot = in_world(comm, known->inter, to) + 1;
  int world_rank = *slot - 1;
  sct_mpi_unlock();
  return world_rank;
}

struct sct_envelope sct_envelope_to(MPI_Comm comm, int to, int tag) {
  struct sct_known_comm *known = sct_followed_comm(comm);
  if (!known || to < 0 || to >= known->partners) return (struct sct_envelope){0};
  return (struct sct_envelope){known, known->lineage, known->rank, tag,
                               destination_of(comm, known, to)};
}

struct sct_envelope sct_envelope_from(MPI_Comm comm, int from, int tag) {
  const struct sct_known_comm *known = sct_followed_comm(comm);
  if (!known || from == MPI_PROC_NULL || from >= known->partners) return (struct sct_envelope){0};
  return (struct sct_envelope){
      .comm = known, .lineage = known->lineage, .source = from, .tag = tag};
}
