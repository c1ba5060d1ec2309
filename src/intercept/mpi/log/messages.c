/* Counts every message by its partner, and logs those that fall into a window. */
#include "intercept/mpi/log/internal.h"

void sct_log_unfollowed(void) {
  sct_log_note((struct sct_log_entry){.kind = SCT_LOGGED_UNFOLLOWED});
}

void sct_log_empty(MPI_Request request) {
  if (request != MPI_REQUEST_NULL)
    sct_log_note((struct sct_log_entry){SCT_LOGGED_EMPTY, .message.request = SCT_HANDLE(request)});
}

struct sct_envelope sct_envelope_of(MPI_Comm comm, int partner, int tag) {
  return sct_envelope_inline(comm, partner, tag);
}

static uint8_t mode_of(enum sct_send_kind kind, uint64_t bytes) {
  enum { ALWAYS_BUFFERED = 1024 }; /* bytes: MPIs send this much without waiting for a receive */
  if (kind == SCT_SYNCHRONOUS_SEND) return SCT_SEND_SYNCHRONOUS;
  if (kind != SCT_STANDARD_SEND || bytes <= ALWAYS_BUFFERED) return SCT_SEND_NEVER_WAITS;
  return (uint8_t)(64 - __builtin_clzll(bytes));
}

SCT_ALWAYS_INLINE void count_send(struct sct_envelope envelope, enum sct_send_kind kind,
                                  uint64_t bytes, MPI_Request request) {
  if (SCT_UNLIKELY(envelope.reach != SCT_TO_PARTNER)) {
    if (envelope.reach == SCT_TO_STRANGER) sct_log_unfollowed();
    if (envelope.reach == SCT_TO_NOBODY) sct_log_empty(request);
    return;
  }
  struct sct_partner *partner = &sct_log->partners[envelope.partner];
  sct_mpi_lock();
  atomic_store_explicit(&partner->messages, partner->messages + 1, memory_order_relaxed);
  atomic_store_explicit(&partner->bytes, partner->bytes + bytes, memory_order_relaxed);
  sct_mpi_unlock();
  if (!sct_is_logged_thread) return;
  partner->sent_checksum += envelope.channel;
  if (sct_log->is_open)
    sct_log_add(sct_log,
                (struct sct_log_entry){SCT_LOGGED_SEND, mode_of(kind, bytes), envelope.partner,
                                       .message = {sct_logged_request(request), envelope.channel,
                                                   partner->sent_checksum}});
}

void sct_log_send_of(const struct sct_envelope *envelope, enum sct_send_kind kind, uint64_t bytes,
                     MPI_Request request) {
  count_send(*envelope, kind, bytes, request);
}

void sct_log_send(MPI_Comm comm, int to, int tag, enum sct_send_kind kind, uint64_t bytes,
                  MPI_Request request) {
  count_send(sct_envelope_inline(comm, to, tag), kind, bytes, request);
}

void sct_log_probed(MPI_Comm comm, const MPI_Status *status) {
  if (sct_log_is_open())
    sct_count_receive(sct_envelope_of(comm, status->MPI_SOURCE, status->MPI_TAG), SCT_LOGGED_PROBE,
                      false, 0);
}
