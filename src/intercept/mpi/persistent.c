#include "intercept/mpi/persistent.h"

#include "intercept/mpi/community.h"
#include "intercept/mpi/table.h"

#include <stdlib.h>

struct sct_persistent {
  struct sct_entry entry;
  enum sct_persistent_kind kind;
  uint64_t bytes;
  int peers;
  struct sct_envelope envelope; /* a copy: the communicator may be freed before the request */

  /* During MPI_Start, when it is out of the table: Open MPI may give it another handle. */
  struct sct_persistent *next;
  int index;
};

static struct sct_table table;

static struct sct_persistent *take(MPI_Request request) {
  sct_mpi_lock();
  struct sct_persistent *found = sct_table_find(&table, SCT_HANDLE(request), 0);
  if (found) sct_table_remove(&table, &found->entry);
  sct_mpi_unlock();
  return found;
}

static void put(struct sct_persistent *persistent, MPI_Request request) {
  sct_mpi_lock();
  sct_table_add(&table, &persistent->entry, SCT_HANDLE(request), 0);
  sct_mpi_unlock();
}

void sct_persistent_add(MPI_Request request, enum sct_persistent_kind kind, MPI_Comm comm,
                        int partner, int tag, uint64_t bytes) {
  SCT_KEEP_ERRNO;
  sct_community_add(comm);
  struct sct_persistent *added = malloc(sizeof *added);
  if (!added) return;
  *added =
      (struct sct_persistent){.kind = kind, .bytes = bytes, .peers = sct_known_comm(comm)->peers};
  if (sct_log && kind != SCT_COLLECTIVE) added->envelope = sct_envelope_of(comm, partner, tag);
  put(added, request);
}

void sct_persistent_remove(MPI_Request request) { free(take(request)); }

struct sct_persistent *sct_persistent_starting(int count, struct sct_requests requests) {
  struct sct_persistent *first = NULL, **last = &first;
  for (int i = 0; i < count; i++) {
    struct sct_persistent *persistent = take(sct_request_at(requests, i));
    if (!persistent) continue;
    persistent->index = i;
    *last = persistent;
    last = &persistent->next;
  }
  *last = NULL;
  return first;
}

/* A collective is not logged, so the wait for it counts as one that cannot be followed. */
static void log_start(const struct sct_persistent *persistent, MPI_Request request) {
  if (persistent->kind == SCT_RECEIVE)
    sct_log_receive_of(&persistent->envelope, request);
  else if (persistent->kind != SCT_COLLECTIVE)
    sct_log_send_of(&persistent->envelope, (enum sct_send_kind)persistent->kind, persistent->bytes,
                    request);
}

uint64_t sct_persistent_started(struct sct_persistent *started, struct sct_requests requests,
                                int error, int *peers) {
  uint64_t bytes = 0;
  for (struct sct_persistent *next; started; started = next) {
    MPI_Request request = sct_request_at(requests, started->index);
    if (sct_log && !error) log_start(started, request);
    if (started->peers > *peers) *peers = started->peers;
    bytes += started->bytes;
    next = started->next;
    put(started, request);
  }
  return error ? 0 : bytes;
}
