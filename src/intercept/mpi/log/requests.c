/* Receives, and the calls that end requests. Outside a window they cost next to nothing, unless a
 * receive is pending of which only the status will tell what to count. */
#include "intercept/mpi/log/internal.h"

#include <stdlib.h>

/* The last receive that each handle stood for, in case it is cancelled. MPI reuses its handles, so
 * they stay in the table, and most completions need not look. */
struct receive {
  struct sct_entry entry;
  struct sct_envelope envelope;
  bool is_undecided; /* it has a wildcard, or the program has tried to cancel it */
};
enum { MOST_KEPT = 1 << 16 };
static struct sct_table receives;
static size_t undecided;

/* The wait or test that the thread is in. MPI overwrites the handles that it completes. */
static struct {
  int count, room;
  MPI_Request *requests;
  MPI_Status *spare_statuses;
  const void *statuses; /* NULL if they are not needed */
  bool fortran;
} watched;

static struct receive *find(MPI_Request request) {
  return sct_table_find(&receives, SCT_HANDLE(request), 0);
}

static struct receive *find_undecided(MPI_Request request) {
  struct receive *receive = undecided ? find(request) : NULL;
  return receive && receive->is_undecided ? receive : NULL;
}

static void set_undecided(struct receive *receive, bool is_undecided) {
  undecided = undecided - receive->is_undecided + is_undecided;
  receive->is_undecided = is_undecided;
}

static void forget(struct receive *receive) {
  set_undecided(receive, false);
  if (receives.count <= MOST_KEPT) return;
  sct_table_remove(&receives, &receive->entry);
  free(receive);
}

__attribute__((noinline)) static struct receive *add(MPI_Request request) {
  SCT_KEEP_ERRNO;
  struct receive *receive = calloc(1, sizeof *receive);
  if (receive) sct_table_add(&receives, &receive->entry, SCT_HANDLE(request), 0);
  return receive;
}

SCT_ALWAYS_INLINE void note_posted(struct sct_envelope envelope, MPI_Request request) {
  bool is_wildcard = envelope.reach == SCT_FROM_ANY;
  struct receive *receive = find(request);
  if (SCT_UNLIKELY(!receive) && (is_wildcard || receives.count < MOST_KEPT)) receive = add(request);
  if (!receive) return;
  receive->envelope = envelope;
  set_undecided(receive, is_wildcard);
}

SCT_ALWAYS_INLINE void post(struct sct_envelope envelope, MPI_Request request) {
  uint64_t logged = sct_logged_request(request);
  if (SCT_UNLIKELY(envelope.reach == SCT_FROM_ANY))
    sct_log_note((struct sct_log_entry){SCT_LOGGED_WILDCARD, .message.request = logged});
  if (SCT_UNLIKELY(envelope.reach == SCT_TO_NOBODY)) sct_log_empty(request);
  sct_count_receive(envelope, SCT_LOGGED_RECEIVE, false, logged);
  if (logged) note_posted(envelope, request);
}

void sct_log_receive_of(const struct sct_envelope *envelope, MPI_Request request) {
  if (sct_is_logged_thread) post(*envelope, request);
}

void sct_log_posted(MPI_Comm comm, int from, int tag, MPI_Request request) {
  if (sct_is_logged_thread) post(sct_envelope_inline(comm, from, tag), request);
}

void sct_log_posted_with_send(MPI_Comm comm, int from, int tag, MPI_Request request) {
  if (from != MPI_ANY_SOURCE && tag != MPI_ANY_TAG) sct_log_posted(comm, from, tag, request);
}

void sct_log_received(MPI_Comm comm, const MPI_Status *status) {
  sct_log_posted_with_send(comm, status->MPI_SOURCE, status->MPI_TAG, MPI_REQUEST_NULL);
}

void sct_log_cancelling(MPI_Request request) {
  struct receive *receive = sct_is_logged_thread ? find(request) : NULL;
  if (receive) set_undecided(receive, true);
}

/* The program may have freed it while the receive was pending. */
static bool still_has_comm(const struct sct_envelope *wildcard) {
  const struct sct_cache_slot *slot = sct_cache_slot(&sct_comm_cache, SCT_HANDLE(wildcard->comm));
  return sct_freed_comms_like(wildcard->comm) == wildcard->freed_comms ||
         (sct_cache_holds(slot, SCT_HANDLE(wildcard->comm)) &&
          slot->value.comm->logged.identity == wildcard->channel);
}

static void decide(struct receive *receive, MPI_Request request, const MPI_Status *status) {
  SCT_KEEP_ERRNO;
  struct sct_envelope envelope = receive->envelope;
  forget(receive);
  int cancelled = 0;
  PMPI_Test_cancelled(status, &cancelled);
  if (envelope.reach != SCT_FROM_ANY) {
    if (cancelled) sct_count_receive(envelope, SCT_LOGGED_CANCELLED, false, SCT_HANDLE(request));
  } else if (cancelled) {
    sct_log_empty(request);
  } else if (still_has_comm(&envelope)) {
    envelope = sct_envelope_of(envelope.comm, status->MPI_SOURCE, status->MPI_TAG);
    sct_count_receive(envelope, SCT_LOGGED_RECEIVE, true, SCT_HANDLE(request));
  }
}

void sct_log_freeing(MPI_Request request) {
  struct receive *receive = sct_is_logged_thread ? find_undecided(request) : NULL;
  if (!receive) return;
  SCT_KEEP_ERRNO;
  int done = 0;
  MPI_Status status;
  PMPI_Request_get_status(request, &done, &status);
  if (done)
    decide(receive, request, &status);
  else
    forget(receive);
}

__attribute__((noinline)) static bool make_room(int count) {
  SCT_KEEP_ERRNO;
  free((void *)watched.requests);
  free(watched.spare_statuses);
  watched.requests = (MPI_Request *)malloc((size_t)count * sizeof(MPI_Request));
  watched.spare_statuses = malloc((size_t)count * sizeof(MPI_Status));
  watched.room = watched.requests && watched.spare_statuses ? count : 0;
  return watched.room;
}

void *sct_log_watch(int count, struct sct_requests requests, void *statuses) {
  if (!sct_is_logged_thread) return statuses;
  watched.count = 0;
  if (!(sct_log->is_open || undecided) || count <= 0) return statuses;
  if (count > watched.room && !make_room(count)) {
    sct_log_unfollowed();
    return statuses;
  }
  watched.count = count;
  watched.fortran = requests.fortran;
  watched.statuses = NULL;
  for (int i = 0; i < count; i++) watched.requests[i] = sct_request_at(requests, i);
  if (!undecided) return statuses;
  bool ignored = watched.fortran ? sct_fortran_ignores(statuses)
                                 : statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE;
  if (ignored) statuses = watched.spare_statuses;
  watched.statuses = statuses;
  return statuses;
}

__attribute__((noinline)) static void read_status(MPI_Request request, int index) {
  struct receive *receive = find_undecided(request);
  if (!receive) return;
  MPI_Status converted;
  const MPI_Fint *integers = watched.statuses;
  decide(receive, request,
         watched.fortran ? sct_fortran_status(integers + index * SCT_STATUS_INTEGERS, &converted)
                         : (const MPI_Status *)watched.statuses + index);
}

static inline void complete(int index, int status_index) {
  MPI_Request request = watched.requests[index];
  if (request == MPI_REQUEST_NULL) return;
  if (SCT_UNLIKELY(watched.statuses)) read_status(request, status_index);
  sct_log_note(
      (struct sct_log_entry){SCT_LOGGED_COMPLETION, .message.request = SCT_HANDLE(request)});
}

void sct_log_completed(int count) {
  if (!sct_is_logged_thread || !watched.count) return;
  for (int i = 0; i < count; i++) complete(i, i);
}

void sct_log_completed_some(int count, const void *indices, struct sct_indexing indexing) {
  if (count <= 0 || !sct_is_logged_thread || !watched.count) return;
  int first = sct_first_index(indexing);
  for (int i = 0; i < count; i++) {
    int index = watched.fortran ? (int)((const MPI_Fint *)indices)[i] : ((const int *)indices)[i];
    if (index >= first && index - first < watched.count) complete(index - first, i);
  }
}
