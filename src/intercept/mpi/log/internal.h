/* What the files behind log.h share. */
#ifndef SCT_INTERCEPT_MPI_LOG_INTERNAL_H
#define SCT_INTERCEPT_MPI_LOG_INTERNAL_H

#include "base/map.h"
#include "intercept/mpi/log/log.h"
#include "intercept/mpi/table.h"

/* comms.c. */
void sct_identify_comm(MPI_Comm comm, struct sct_known_comm *known);
void sct_identify_by_members(MPI_Comm comm, struct sct_known_comm *known);
/* For a communicator that may not be asked anything yet. */
void sct_promise_identity(MPI_Comm comm, uint64_t identity);
int sct_learn_world_rank(MPI_Comm comm, struct sct_known_comm *known, int partner);
/* NULL if there is no room for it. */
const struct sct_comm_tree *sct_tree_of(MPI_Comm comm, const struct sct_known_comm *known);

static inline struct sct_known_comm *sct_identified_comm(MPI_Comm comm) {
  struct sct_known_comm *known = sct_known_comm(comm);
  if (SCT_UNLIKELY(!known->logged.identity) && known->size) sct_identify_comm(comm, known);
  return known;
}

/* Negative for a rank outside MPI_COMM_WORLD. */
static inline int sct_world_rank(MPI_Comm comm, struct sct_known_comm *known, int partner) {
  if (comm == MPI_COMM_WORLD) return partner;
  const _Atomic int *ranks = known->world_ranks;
  return ranks && ranks[partner] ? ranks[partner] - 1 : sct_learn_world_rank(comm, known, partner);
}

/* All ranks of a parent make its children in one order. The parts of a split share an identity, but
 * no rank is in two of them. */
static inline uint64_t sct_next_child(struct sct_known_comm *parent) {
  return sct_hash_pair(parent->logged.identity, ++parent->children) | 1;
}

/* messages.c. It adds a receive to its partner's checksum, or takes it back. */
void sct_count_receive(const struct sct_envelope *envelope, struct sct_log_entry entry);

#endif
