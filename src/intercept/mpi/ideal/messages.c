/* Pairs notes with the program's receives. MPI keeps messages with one source, tag and communicator
 * in order, and gives them to receives in the order of posting; a lane does the same with notes. */
#include "base/map.h"
#include "intercept/mpi/ideal/internal.h"

#include <stdlib.h>

struct arrival {
  STAILQ_ENTRY(arrival) link;
  struct sct_note note;
};

struct sct_receive {
  TAILQ_ENTRY(sct_receive) link;
  struct lane *lane; /* while it is in one */
  struct sct_envelope envelope;
  uint64_t order;
  double posted, sent; /* clocks */
  bool paired, abandoned;
};

/* Exists while it holds something. Receives with a wildcard, and cancelled ones, are in no lane:
 * only their status will say whether a note is theirs. */
struct lane {
  struct sct_entry entry;
  STAILQ_HEAD(, arrival) arrivals;
  TAILQ_HEAD(, sct_receive) receives;
};

static struct sct_table lanes;
static uint64_t receives_posted;
static bool seen_synchronous;

static struct lane *open_lane(uint64_t lineage, int source, int tag) {
  struct lane *lane = sct_table_find(&lanes, lineage, sct_map_pair(source, tag));
  if (lane) return lane;
  lane = sct_ideal_alloc(sizeof *lane);
  if (!lane) return NULL;
  STAILQ_INIT(&lane->arrivals);
  TAILQ_INIT(&lane->receives);
  sct_table_add(&lanes, &lane->entry, lineage, sct_map_pair(source, tag));
  return lane;
}

static void close_if_empty(struct lane *lane) {
  if (!STAILQ_EMPTY(&lane->arrivals) || !TAILQ_EMPTY(&lane->receives)) return;
  sct_table_remove(&lanes, &lane->entry);
  free(lane);
}

static void leave_lane(struct sct_receive *receive) {
  if (receive->lane) TAILQ_REMOVE(&receive->lane->receives, receive, link);
  receive->lane = NULL;
}

/* Tells a synchronous sender, once, when its receive was posted. */
static void answer(struct sct_note *note, double posted) {
  if (!note->ticket) return;
  sct_post_send(note->sender,
                (struct sct_note){.clock = posted, .ticket = note->ticket, .is_answer = true});
  note->ticket = 0;
}

bool sct_read_note(void) {
  struct sct_note note;
  if (!sct_post_receive(&note)) return false;
  if (note.is_answer) {
    sct_ticket_answer(note.ticket, note.clock);
    return true;
  }
  seen_synchronous |= note.ticket != 0;
  struct lane *lane = open_lane(note.lineage, note.source, note.tag);
  struct arrival *arrival = lane ? sct_ideal_alloc(sizeof *arrival) : NULL;
  if (arrival) {
    arrival->note = note;
    STAILQ_INSERT_TAIL(&lane->arrivals, arrival, link);
  }
  return true;
}

bool sct_keep_up(void) {
  if (!sct_following()) {
    struct sct_note unwanted;
    while (sct_post_receive(&unwanted))
      if (!unwanted.is_answer) answer(&unwanted, 0); /* or its sender keeps the ticket for ever */
    return false;
  }
  while (sct_tickets_overdue() && sct_read_note()) continue;
  return true;
}

struct sct_ticket *sct_announce(const struct sct_envelope *envelope, bool synchronous) {
  if (!envelope->comm) return NULL;
  struct sct_note note = {
      .lineage = envelope->lineage, .source = envelope->source, .tag = envelope->tag};
  struct sct_ticket *ticket = sct_keep_up() && synchronous ? sct_ticket_new(&note.ticket) : NULL;
  note.clock = sct_ideal_time();
  sct_post_send(envelope->destination, note);
  return ticket;
}

/* For a message that has been matched, so that its note is on the way. NULL if it never came. */
static struct arrival *await_note(struct lane *lane) {
  struct sct_patience patience = {0};
  while (STAILQ_EMPTY(&lane->arrivals))
    if (sct_read_note())
      patience.polls = 0;
    else if (!sct_keep_waiting(&patience))
      return NULL;
  return STAILQ_FIRST(&lane->arrivals);
}

static bool pair(struct lane *lane, struct sct_receive *receive) {
  struct arrival *arrival = await_note(lane);
  if (!arrival) return false;
  STAILQ_REMOVE_HEAD(&lane->arrivals, link);
  answer(&arrival->note, receive->posted);
  receive->sent = arrival->note.clock;
  receive->paired = true;
  free(arrival);
  leave_lane(receive);
  return true;
}

/* A message got past the receives that were posted before `later`, so they have theirs. Copies made
 * by MPI_Comm_idup share their lanes, and say nothing about each other. */
static bool pair_earlier(struct lane *lane, const struct sct_receive *later) {
  for (;;) {
    struct sct_receive *first = TAILQ_FIRST(&lane->receives);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): what was freed has left the lane. */
    if (!first || first->order >= later->order || first->envelope.comm != later->envelope.comm)
      return true;
    if (!pair(lane, first)) return false;
    if (first->abandoned) free(first);
  }
}

/* Catches up with the sender of the message that `status` describes. A probe leaves its note. */
static void arrive(struct sct_receive *receive, const MPI_Status *status, bool probe) {
  if (!receive->paired) {
    struct lane *lane = open_lane(receive->envelope.lineage, status->MPI_SOURCE, status->MPI_TAG);
    if (!lane || !pair_earlier(lane, receive) || !await_note(lane)) return;
    if (probe)
      receive->sent = STAILQ_FIRST(&lane->arrivals)->note.clock;
    else
      pair(lane, receive);
    close_if_empty(lane);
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
  while (sct_read_note()) continue;
  struct lane *lane =
      sct_table_find(&lanes, envelope->lineage, sct_map_pair(envelope->source, envelope->tag));
  if (lane && TAILQ_EMPTY(&lane->receives) && !STAILQ_EMPTY(&lane->arrivals))
    answer(&STAILQ_FIRST(&lane->arrivals)->note, sct_ideal_time());
}

struct sct_receive *sct_receive_post(const struct sct_envelope *envelope) {
  struct sct_receive *receive = sct_ideal_alloc(sizeof *receive);
  if (!receive) return NULL;
  *receive = posted_now(envelope);
  if (envelope->source == MPI_ANY_SOURCE || envelope->tag == MPI_ANY_TAG) return receive;
  answer_early(envelope);
  receive->lane = open_lane(envelope->lineage, envelope->source, envelope->tag);
  if (receive->lane) TAILQ_INSERT_TAIL(&receive->lane->receives, receive, link);
  return receive;
}

void sct_receive_cancel(struct sct_receive *receive) {
  struct lane *lane = receive->lane;
  leave_lane(receive);
  if (lane) close_if_empty(lane);
}

void sct_receive_end(struct sct_receive *receive, const MPI_Status *status) {
  if (!status && receive->lane) {
    receive->abandoned = true; /* it still takes its note, when a later one is paired */
    return;
  }
  int cancelled = 0;
  if (status && !receive->lane) PMPI_Test_cancelled(status, &cancelled);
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

struct sct_ticket *sct_ideal_send_synchronous(MPI_Comm comm, int to, int tag) {
  struct sct_envelope envelope = sct_envelope_to(comm, to, tag);
  struct sct_ticket *ticket = sct_announce(&envelope, true);
  if (ticket) sct_tickets_begin_call();
  return ticket;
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
