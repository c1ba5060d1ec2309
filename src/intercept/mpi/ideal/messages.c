/* Pairs stamps with the program's receives. MPI keeps messages with one source, tag and
 * communicator in order, and gives them to receives in the order of posting; a queue does the same
 * with stamps. */
#include "base/map.h"
#include "intercept/mpi/ideal/internal.h"

#include <stdlib.h>

struct arrival {
  STAILQ_ENTRY(arrival) link;
  struct sct_stamp stamp;
};

struct sct_receive {
  TAILQ_ENTRY(sct_receive) link;
  struct queue *queue; /* while it is in one */
  struct sct_envelope envelope;
  uint64_t order;
  double posted, sent; /* clocks */
  bool paired, abandoned;
};

/* Exists while it holds something. Receives with a wildcard, and cancelled ones, are in no queue:
 * only their status will say whether a stamp is theirs. */
struct queue {
  struct sct_entry entry;
  STAILQ_HEAD(, arrival) arrivals;
  TAILQ_HEAD(, sct_receive) receives;
};

static struct sct_table queues;
static uint64_t receives_posted;
static bool seen_synchronous;

static struct queue *open_queue(uint64_t lineage, int source, int tag) {
  struct queue *queue = sct_table_find(&queues, lineage, sct_map_pair(source, tag));
  if (queue) return queue;
  queue = sct_ideal_alloc(sizeof *queue);
  if (!queue) return NULL;
  STAILQ_INIT(&queue->arrivals);
  TAILQ_INIT(&queue->receives);
  sct_table_add(&queues, &queue->entry, lineage, sct_map_pair(source, tag));
  return queue;
}

static void close_if_empty(struct queue *queue) {
  if (!STAILQ_EMPTY(&queue->arrivals) || !TAILQ_EMPTY(&queue->receives)) return;
  sct_table_remove(&queues, &queue->entry);
  free(queue);
}

static void leave_queue(struct sct_receive *receive) {
  if (receive->queue) TAILQ_REMOVE(&receive->queue->receives, receive, link);
  receive->queue = NULL;
}

/* Tells a synchronous sender, once, when its receive was posted. */
static void answer(struct sct_stamp *stamp, double posted) {
  if (!stamp->sync_send) return;
  sct_channel_send(
      stamp->sender,
      (struct sct_stamp){.clock = posted, .sync_send = stamp->sync_send, .is_answer = true});
  stamp->sync_send = 0;
}

bool sct_read_stamp(void) {
  struct sct_stamp stamp;
  if (!sct_channel_receive(&stamp)) return false;
  if (stamp.is_answer) {
    sct_sync_send_answer(stamp.sync_send, stamp.clock);
    return true;
  }
  seen_synchronous |= stamp.sync_send != 0;
  struct queue *queue = open_queue(stamp.lineage, stamp.source, stamp.tag);
  struct arrival *arrival = queue ? sct_ideal_alloc(sizeof *arrival) : NULL;
  if (arrival) {
    arrival->stamp = stamp;
    STAILQ_INSERT_TAIL(&queue->arrivals, arrival, link);
  }
  return true;
}

bool sct_keep_up(void) {
  if (!sct_following()) {
    struct sct_stamp unwanted;
    while (sct_channel_receive(&unwanted))
      if (!unwanted.is_answer)
        answer(&unwanted, 0); /* or its sender keeps the sync_send for ever */
    return false;
  }
  while (sct_sync_sends_unanswered() && sct_read_stamp()) continue;
  return true;
}

struct sct_sync_send *sct_announce(const struct sct_envelope *envelope, bool synchronous) {
  if (!envelope->comm) return NULL;
  struct sct_stamp stamp = {
      .lineage = envelope->lineage, .source = envelope->source, .tag = envelope->tag};
  struct sct_sync_send *sync_send =
      sct_keep_up() && synchronous ? sct_sync_send_new(&stamp.sync_send) : NULL;
  stamp.clock = sct_ideal_time();
  sct_channel_send(envelope->destination, stamp);
  return sync_send;
}

/* For a message that has been matched, so that its stamp is on the way. NULL if it never came. */
static struct arrival *await_stamp(struct queue *queue) {
  struct sct_patience patience = {0};
  while (STAILQ_EMPTY(&queue->arrivals))
    if (sct_read_stamp())
      patience.polls = 0;
    else if (!sct_keep_waiting(&patience))
      return NULL;
  return STAILQ_FIRST(&queue->arrivals);
}

static bool pair(struct queue *queue, struct sct_receive *receive) {
  struct arrival *arrival = await_stamp(queue);
  if (!arrival) return false;
  STAILQ_REMOVE_HEAD(&queue->arrivals, link);
  answer(&arrival->stamp, receive->posted);
  receive->sent = arrival->stamp.clock;
  receive->paired = true;
  free(arrival);
  leave_queue(receive);
  return true;
}

/* A message got past the receives that were posted before `later`, so they have theirs. Copies made
 * by MPI_Comm_idup share their queues, and say nothing about each other. */
static bool pair_earlier(struct queue *queue, const struct sct_receive *later) {
  for (;;) {
    struct sct_receive *first = TAILQ_FIRST(&queue->receives);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): what was freed has left the queue. */
    if (!first || first->order >= later->order || first->envelope.comm != later->envelope.comm)
      return true;
    if (!pair(queue, first)) return false;
    if (first->abandoned) free(first);
  }
}

/* Catches up with the sender of the message that `status` describes. A probe leaves its stamp. */
static void arrive(struct sct_receive *receive, const MPI_Status *status, bool probe) {
  if (!receive->paired) {
    struct queue *queue =
        open_queue(receive->envelope.lineage, status->MPI_SOURCE, status->MPI_TAG);
    if (!queue || !pair_earlier(queue, receive) || !await_stamp(queue)) return;
    if (probe)
      receive->sent = STAILQ_FIRST(&queue->arrivals)->stamp.clock;
    else
      pair(queue, receive);
    close_if_empty(queue);
  }
  sct_catch_up(receive->sent);
}

static struct sct_receive posted_now(const struct sct_envelope *envelope) {
  return (struct sct_receive){
      .envelope = *envelope, .order = ++receives_posted, .posted = sct_ideal_time()};
}

/* A sender that is already waiting for this receive can have its answer at once. It cannot wait
 * for the receive to complete, which may itself wait for that sender. */
static void answer_early(const struct sct_envelope *envelope) {
  if (!seen_synchronous) return;
  while (sct_read_stamp()) continue;
  struct queue *queue =
      sct_table_find(&queues, envelope->lineage, sct_map_pair(envelope->source, envelope->tag));
  if (queue && TAILQ_EMPTY(&queue->receives) && !STAILQ_EMPTY(&queue->arrivals))
    answer(&STAILQ_FIRST(&queue->arrivals)->stamp, sct_ideal_time());
}

struct sct_receive *sct_receive_post(const struct sct_envelope *envelope) {
  struct sct_receive *receive = sct_ideal_alloc(sizeof *receive);
  if (!receive) return NULL;
  *receive = posted_now(envelope);
  if (envelope->source == MPI_ANY_SOURCE || envelope->tag == MPI_ANY_TAG) return receive;
  answer_early(envelope);
  receive->queue = open_queue(envelope->lineage, envelope->source, envelope->tag);
  if (receive->queue) TAILQ_INSERT_TAIL(&receive->queue->receives, receive, link);
  return receive;
}

void sct_receive_cancel(struct sct_receive *receive) {
  struct queue *queue = receive->queue;
  leave_queue(receive);
  if (queue) close_if_empty(queue);
}

void sct_receive_end(struct sct_receive *receive, const MPI_Status *status) {
  if (!status && receive->queue) {
    receive->abandoned = true; /* it still takes its stamp, when a later one is paired */
    return;
  }
  int cancelled = 0;
  if (status && !receive->queue) PMPI_Test_cancelled(status, &cancelled);
  if (status && !cancelled) arrive(receive, status, false);
  if (!status && !receive->paired)
    sct_ideal_lose("the ideal network cannot follow a wildcard receive that is freed while active");
  sct_receive_cancel(receive);
  free(receive);
}

void sct_ideal_send(MPI_Comm comm, int to, int tag) {
  struct sct_envelope envelope = sct_envelope_to(comm, to, tag);
  sct_announce(&envelope, false);
}

struct sct_sync_send *sct_ideal_send_synchronous(MPI_Comm comm, int to, int tag) {
  struct sct_envelope envelope = sct_envelope_to(comm, to, tag);
  struct sct_sync_send *sync_send = sct_announce(&envelope, true);
  if (sync_send) sct_sync_sends_begin_call();
  return sync_send;
}

struct sct_sync_send *sct_ideal_send_standard(MPI_Comm comm, int to, int tag, uint64_t bytes) {
  enum { ALWAYS_BUFFERED = 1024 }; /* bytes: MPIs send this much without waiting for a receive */
  if (bytes <= ALWAYS_BUFFERED) {
    sct_ideal_send(comm, to, tag);
    return NULL;
  }
  struct sct_sync_send *sync_send = sct_ideal_send_synchronous(comm, to, tag);
  if (!sync_send) return NULL;
  sct_sync_send_make_standard(sync_send);
  /* Or the answers to sends that did not block would pile up on a rank that only sends. */
  while (sct_read_stamp()) continue;
  return sync_send;
}

void sct_ideal_expect(MPI_Comm comm, int from, int tag) {
  struct sct_envelope envelope = sct_envelope_from(comm, from, tag);
  if (envelope.comm && sct_following()) answer_early(&envelope);
}

static void arrive_now(MPI_Comm comm, const MPI_Status *status, bool probe) {
  struct sct_envelope envelope = sct_envelope_from(comm, status->MPI_SOURCE, status->MPI_TAG);
  if (!envelope.comm || !sct_keep_up()) return;
  struct sct_receive receive = posted_now(&envelope);
  arrive(&receive, status, probe);
}

void sct_ideal_received(MPI_Comm comm, const MPI_Status *status) {
  arrive_now(comm, status, false);
}

void sct_ideal_probed(MPI_Comm comm, const MPI_Status *status) { arrive_now(comm, status, true); }
