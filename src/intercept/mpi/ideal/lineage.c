/* A new communicator gets a lineage: a number that all its ranks agree on, and no other has. */
#include "base/map.h"
#include "intercept/mpi/ideal/internal.h"

/* All ranks of a parent make its children in one order. The parts of a split share a lineage, but
 * no rank is in two of them. */
void sct_ideal_derived(MPI_Comm parent, MPI_Comm comm) {
  struct sct_known_comm *known = sct_followed_comm(parent);
  if (!known) return;
  known->children++;
  sct_ideal_collective(SCT_ALL_TO_ALL, parent, 0, MPI_REQUEST_NULL);
  if (comm == MPI_COMM_NULL) return;
  struct sct_known_comm *child = sct_known_comm(comm);
  if (!child->size) return;
  child->reach = SCT_REACH_WORLD;
  child->lineage = sct_hash_pair(known->lineage, known->children);
}

/* With no parent to count on, the ranks take a number above any that one of them has used. */
void sct_ideal_joined(MPI_Comm comm) {
  static _Atomic uint64_t highest = 1;
  struct sct_known_comm *known = sct_followed_comm(comm);
  if (!known) return;
  uint64_t number = ++highest;
  /* Over an intercommunicator, each group gets only the other's result. */
  for (int round = 0; round <= known->inter; round++) {
    uint64_t theirs = 0;
    PMPI_Allreduce(&number, &theirs, 1, MPI_UINT64_T, MPI_MAX, comm);
    if (theirs > number) number = theirs;
    sct_ideal_collective(SCT_ALL_TO_ALL, comm, 0, MPI_REQUEST_NULL);
  }
  highest = known->lineage = number;
}
