/* The active requests that will move the clock when they complete, and the calls that end them. */
#include "intercept/mpi/ideal/internal.h"

#include <stdlib.h>

/* At most one of the three is set. With none, it is a send that the program tried to cancel. */
struct followed {
  struct sct_entry entry;
  struct sct_receive *receive;
  struct sct_sync_send *sync_send;
  struct sct_buffer *collective;
};

static const char LOST_CANCELLED[] = "the ideal network cannot follow a send that is cancelled";

static struct sct_table active;

/* The wait or test that the main thread is in. MPI overwrites the handles that it completes. */
static struct {
  int count, room;
  MPI_Request *requests;
  MPI_Status *spare_statuses;
  const void *statuses;
  bool fortran;
} watched;

static struct followed *find(MPI_Request request) {
  return sct_table_find(&active, SCT_HANDLE(request), 0);
}

static void follow(MPI_Request request, struct followed what) {
  struct followed *followed = sct_ideal_alloc(sizeof *followed);
  if (!followed) return;
  *followed = what;
  sct_table_add(&active, &followed->entry, SCT_HANDLE(request), 0);
}

static void unfollow(struct followed *followed) {
  sct_table_remove(&active, &followed->entry);
  free(followed);
}

void sct_follow_receive(const struct sct_envelope *envelope, MPI_Request request) {
  if (!envelope->comm || !sct_keep_up()) return;
  struct sct_receive *receive = sct_receive_post(envelope);
  if (receive) follow(request, (struct followed){.receive = receive});
}

void sct_ideal_posted(MPI_Comm comm, int from, int tag, MPI_Request request) {
  struct sct_envelope envelope = sct_envelope_from(comm, from, tag);
  sct_follow_receive(&envelope, request);
}

void sct_follow_collective(struct sct_buffer *buffer, MPI_Request request) {
  /* Requests that are complete from the start may all have one handle. */
  if (sct_following() && !find(request))
    follow(request, (struct followed){.collective = buffer});
  else
    sct_channel_discard(buffer);
}

void sct_ideal_sent_synchronous(struct sct_sync_send *sync_send, MPI_Request request) {
  if (!sync_send || !sct_following()) return;
  if (request != MPI_REQUEST_NULL) {
    /* One that MPI has buffered waits for nobody, and may share its handle with others. */
    int buffered = 0;
    if (sct_sync_send_is_standard(sync_send))
      PMPI_Request_get_status(request, &buffered, &(MPI_Status){0});
    if (buffered)
      sct_sync_send_drop(sync_send);
    else
      follow(request, (struct followed){.sync_send = sync_send});
    return;
  }
  sct_sync_send_complete(sync_send);
  sct_sync_sends_end_call(sct_read_stamp);
}

void sct_ideal_cancelled(MPI_Request request) {
  if (!sct_following()) return;
  const struct followed *followed = find(request);
  if (!followed) follow(request, (struct followed){0});
  if (followed && followed->receive) sct_receive_cancel(followed->receive);
}

static void complete(struct followed *followed, const MPI_Status *status) {
  if (followed->receive) {
    sct_receive_end(followed->receive, status);
  } else if (followed->collective) {
    sct_collective_end(followed->collective);
  } else {
    int cancelled = 0;
    PMPI_Test_cancelled(status, &cancelled);
    if (cancelled) sct_ideal_lose(LOST_CANCELLED);
    if (followed->sync_send) sct_sync_send_complete(followed->sync_send);
  }
  unfollow(followed);
}

void sct_ideal_freeing(MPI_Request request) {
  struct followed *followed = sct_following() ? find(request) : NULL;
  if (!followed) return;
  int done = 0;
  MPI_Status status;
  if (followed->receive || !(followed->sync_send || followed->collective))
    PMPI_Request_get_status(request, &done, &status);
  if (done) {
    complete(followed, &status);
    return;
  }
  if (followed->receive)
    sct_receive_end(followed->receive, NULL);
  else if (followed->sync_send)
    sct_sync_send_drop(followed->sync_send);
  else if (followed->collective)
    sct_channel_discard(followed->collective);
  else
    sct_ideal_lose(LOST_CANCELLED);
  unfollow(followed);
}

static bool make_room(int count) {
  if (count <= watched.room) return true;
  free((void *)watched.requests);
  free(watched.spare_statuses);
  watched.requests = (MPI_Request *)sct_ideal_alloc((size_t)count * sizeof(MPI_Request));
  watched.spare_statuses = sct_ideal_alloc((size_t)count * sizeof(MPI_Status));
  watched.room = count;
  return watched.requests && watched.spare_statuses;
}

void *sct_ideal_watch(int count, struct sct_requests requests, void *statuses) {
  if (!sct_following()) return statuses;
  watched.count = 0;
  if (!active.count || count <= 0 || !make_room(count)) return statuses;
  watched.count = count;
  watched.fortran = requests.fortran;
  for (int i = 0; i < count; i++) watched.requests[i] = sct_request_at(requests, i);
  bool ignored = watched.fortran ? sct_fortran_ignores(statuses)
                                 : statuses == MPI_STATUS_IGNORE || statuses == MPI_STATUSES_IGNORE;
  if (ignored) statuses = watched.spare_statuses;
  watched.statuses = statuses;
  sct_sync_sends_begin_call();
  return statuses;
}

static void complete_watched(int index, int status_index) {
  struct followed *followed = find(watched.requests[index]);
  if (!followed || !sct_following()) return;
  MPI_Status converted;
  const MPI_Fint *integers = watched.statuses;
  complete(followed,
           watched.fortran
               ? sct_fortran_status(integers + status_index * SCT_STATUS_INTEGERS, &converted)
               : (const MPI_Status *)watched.statuses + status_index);
}

void sct_ideal_completed(int count) {
  if (count <= 0 || !sct_keep_up() || !watched.count) return;
  for (int i = 0; i < count; i++) complete_watched(i, i);
  sct_sync_sends_end_call(sct_read_stamp);
}

void sct_ideal_completed_some(int count, const void *indices, struct sct_indexing indexing) {
  if (count <= 0 || !sct_keep_up() || !watched.count) return;
  int first = sct_first_index(indexing);
  for (int i = 0; i < count; i++) {
    int index = watched.fortran ? (int)((const MPI_Fint *)indices)[i] : ((const int *)indices)[i];
    if (index >= first && index - first < watched.count) complete_watched(index - first, i);
  }
  sct_sync_sends_end_call(sct_read_stamp);
}
