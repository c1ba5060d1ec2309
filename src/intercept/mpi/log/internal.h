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

/* These two are inlined, so that an envelope and an entry stay in registers: see hooks/log.h. */
SCT_ALWAYS_INLINE struct sct_envelope sct_envelope_inline(MPI_Comm comm, int partner, int tag) {
  if (SCT_UNLIKELY(partner == MPI_PROC_NULL))
    return (struct sct_envelope){SCT_TO_NOBODY, .comm = comm};
  struct sct_known_comm *known = sct_identified_comm(comm);
  uint64_t identity = known->logged.identity;
  if (SCT_UNLIKELY(partner == MPI_ANY_SOURCE) || SCT_UNLIKELY(tag == MPI_ANY_TAG))
    return (struct sct_envelope){
        SCT_FROM_ANY, {.freed_comms = sct_freed_comms_like(comm)}, identity, comm};
  int world_rank =
      partner >= 0 && partner < known->partners ? sct_world_rank(comm, known, partner) : -1;
  return (struct sct_envelope){world_rank < 0 ? SCT_TO_STRANGER : SCT_TO_PARTNER,
                               {world_rank},
                               sct_hash_pair(identity, (uint64_t)tag) | 1,
                               comm};
}

/* Adds a receive to its partner's checksum, or takes it back. For the log's thread. */
SCT_ALWAYS_INLINE void sct_count_receive(struct sct_envelope envelope, enum sct_entry_kind kind,
                                         bool had_wildcard, uint64_t request) {
  if (SCT_UNLIKELY(envelope.reach != SCT_TO_PARTNER)) {
    if (envelope.reach == SCT_TO_STRANGER) sct_log_unfollowed();
    return;
  }
  uint64_t *checksum = &sct_log->partners[envelope.partner].received_checksum;
  if (kind == SCT_LOGGED_RECEIVE) *checksum += envelope.channel;
  if (kind == SCT_LOGGED_CANCELLED) *checksum -= envelope.channel;
  sct_log_note((struct sct_log_entry){kind, had_wildcard, envelope.partner,
                                      .message = {request, envelope.channel, *checksum}});
}

#endif
