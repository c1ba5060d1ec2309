#include "intercept/mpi/community.h"

#include "intercept/mpi/lock.h"
#include "intercept/process/errno_kept.h"

#include <stdlib.h>

/* Of the communicators in steady use. They nest in the largest if together they have no more ranks.
 */
static bool *reached; /* by rank in MPI_COMM_WORLD */
static int reached_count, lowest, largest;
static atomic_bool boundless; /* no later communicator can make a community of them */

/* False if a rank is outside MPI_COMM_WORLD, or memory ran out. */
static bool reach(MPI_Comm comm, int size, int world_size) {
  if (!reached) reached = calloc((size_t)world_size, sizeof *reached);
  if (!reached) return false;
  MPI_Group group, world;
  PMPI_Comm_group(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  int rank = 0;
  for (; rank < size; rank++) {
    int in_world = MPI_UNDEFINED;
    PMPI_Group_translate_ranks(group, 1, &rank, world, &in_world);
    if (in_world == MPI_UNDEFINED) break;
    if (!reached_count || in_world < lowest) lowest = in_world;
    reached_count += !reached[in_world];
    reached[in_world] = true;
  }
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  if (size > largest) largest = size;
  return rank == size;
}

/* 0 in a program that has only sessions. */
static int size_of_world(void) {
  int initialized = 0, finalized = 0, size = 0;
  PMPI_Initialized(&initialized);
  PMPI_Finalized(&finalized);
  if (initialized && !finalized) PMPI_Comm_size(MPI_COMM_WORLD, &size);
  return size;
}

void sct_community_add(MPI_Comm comm) {
  if (boundless) return;
  struct sct_known_comm *known = sct_known_comm(comm);
  if (known->peers < 2 || atomic_exchange(&known->in_community, true)) return;
  SCT_KEEP_ERRNO;
  int world_size = size_of_world();
  sct_mpi_lock();
  if (!world_size || known->inter || known->size >= world_size ||
      !reach(comm, known->size, world_size))
    boundless = true;
  bool nested = !boundless && reached_count == largest;
  sct_core->community(nested ? lowest : 0, nested ? largest : 0);
  sct_mpi_unlock();
}
