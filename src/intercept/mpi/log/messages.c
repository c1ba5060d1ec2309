/* Counts every message by its partner, and logs those that fall into a window. */
#include "intercept/mpi/lock.h"
#include "intercept/mpi/log/internal.h"

struct sct_envelope sct_envelope_of(MPI_Comm comm, int partner, int tag) {
  if (partner == MPI_PROC_NULL) return (struct sct_envelope){SCT_TO_NOBODY, .comm = comm};
  struct sct_known_comm *known = sct_identified_comm(comm);
  uint64_t identity = known->logged.identity;
  if (partner == MPI_ANY_SOURCE || tag == MPI_ANY_TAG)
    return (struct sct_envelope){
        SCT_FROM_ANY, {.freed_comms = sct_freed_comms_like(comm)}, identity, comm};
  int world_rank =
      partner >= 0 && partner < known->partners ? sct_world_rank(comm, known, partner) : -1;
  return (struct sct_envelope){world_rank < 0 ? SCT_TO_STRANGER : SCT_TO_PARTNER,
                               {world_rank},
                               sct_hash_pair(identity, (uint64_t)tag) | 1,
                               comm};
}

static uint8_t mode_of(enum sct_send_kind kind, uint64_t bytes) {
  enum { ALWAYS_BUFFERED = 1024 }; /* bytes: MPIs send this much without waiting for a receive */
  if (kind == SCT_SYNCHRONOUS_SEND) return SCT_SEND_SYNCHRONOUS;
  if (kind != SCT_STANDARD_SEND || bytes <= ALWAYS_BUFFERED) return SCT_SEND_NEVER_WAITS;
  return (uint8_t)(64 - __builtin_clzll(bytes));
}

void sct_log_send_of(const struct sct_envelope *envelope, enum sct_send_kind kind, uint64_t bytes,
                     MPI_Request request) {
  if (envelope->reach == SCT_TO_STRANGER) sct_log_unfollowed();
  if (envelope->reach == SCT_TO_NOBODY) sct_log_empty(request);
  if (envelope->reach != SCT_TO_PARTNER) return;
  struct sct_partner *partner = &sct_log->partners[envelope->partner];
  sct_mpi_lock();
  atomic_store_explicit(&partner->messages, partner->messages + 1, memory_order_relaxed);
  atomic_store_explicit(&partner->bytes, partner->bytes + bytes, memory_order_relaxed);
  sct_mpi_unlock();
  if (!sct_is_logged_thread) return;
  partner->sent_checksum += envelope->channel;
  sct_log_note((struct sct_log_entry){
      SCT_LOGGED_SEND, mode_of(kind, bytes), envelope->partner,
      .message = {sct_logged_request(request), envelope->channel, partner->sent_checksum}});
}

void sct_count_receive(const struct sct_envelope *envelope, struct sct_log_entry entry) {
  if (envelope->reach == SCT_TO_STRANGER) sct_log_unfollowed();
  if (envelope->reach != SCT_TO_PARTNER || !sct_is_logged_thread) return;
  uint64_t *checksum = &sct_log->partners[envelope->partner].received_checksum;
  if (entry.kind == SCT_LOGGED_RECEIVE) *checksum += envelope->channel;
  if (entry.kind == SCT_LOGGED_CANCELLED) *checksum -= envelope->channel;
  entry.number = envelope->partner;
  entry.message.channel = envelope->channel;
  entry.message.checksum = *checksum;
  sct_log_note(entry);
}

void sct_log_send(MPI_Comm comm, int to, int tag, enum sct_send_kind kind, uint64_t bytes,
                  MPI_Request request) {
  struct sct_envelope envelope = sct_envelope_of(comm, to, tag);
  sct_log_send_of(&envelope, kind, bytes, request);
}

void sct_log_probed(MPI_Comm comm, const MPI_Status *status) {
  if (!sct_log_is_open()) return;
  struct sct_envelope envelope = sct_envelope_of(comm, status->MPI_SOURCE, status->MPI_TAG);
  sct_count_receive(&envelope, (struct sct_log_entry){.kind = SCT_LOGGED_PROBE});
}
