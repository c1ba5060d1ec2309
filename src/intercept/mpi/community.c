#include "intercept/mpi/community.h"

#include "intercept/mpi/table.h"
#include "intercept/process/connection.h"

#include <stdlib.h>

/* The ranks of all communicators in steady use. If they are no more than those of the largest one,
 * then that holds all the others. */
static bool *is_member; /* by rank in MPI_COMM_WORLD */
static int member_count, lowest, largest;
static atomic_bool has_no_community; /* whatever communicators come later */

/* False if a rank is outside MPI_COMM_WORLD, or memory ran out. */
static bool add_members(MPI_Comm comm, int size, int world_size) {
  if (!is_member) is_member = calloc((size_t)world_size, sizeof *is_member);
  if (!is_member) return false;
  if (size > largest) largest = size;
  for (int rank = 0; rank < size; rank++) {
    int in_world = sct_rank_in_world(comm, false, rank);
    if (in_world < 0) return false;
    if (!member_count || in_world < lowest) lowest = in_world;
    member_count += !is_member[in_world];
    is_member[in_world] = true;
  }
  return true;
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
  if (has_no_community) return;
  struct sct_known_comm *known = sct_known_comm(comm);
  if (known->peers < 2 || atomic_exchange(&known->in_community, true)) return;
  SCT_KEEP_ERRNO;
  int world_size = size_of_world();
  sct_mpi_lock();
  if (!world_size || known->inter || known->size >= world_size ||
      !add_members(comm, known->size, world_size))
    has_no_community = true;
  bool nested = !has_no_community && member_count == largest;
  sct_core->calls.community(nested ? lowest : 0, nested ? largest : 0);
  sct_mpi_unlock();
}
