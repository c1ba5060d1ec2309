/* The parts of the ideal network. Unless a comment says "any thread", a function is for when
 * sct_following() has just been true, which confines it to the main thread. */
#ifndef SCT_INTERCEPT_MPI_IDEAL_INTERNAL_H
#define SCT_INTERCEPT_MPI_IDEAL_INTERNAL_H

#include "intercept/mpi/ideal/ideal.h"
#include "intercept/mpi/table.h"

#include <sys/queue.h>

/* clock.c. The first three are for any thread. */
bool sct_following(void);
double sct_ideal_time(void);        /* 0 unless following */
void *sct_ideal_alloc(size_t size); /* not zeroed; NULL loses the clock */
void sct_follow_this_thread(void);
void sct_catch_up(double clock);
double sct_useful_time(void); /* the clock without its catching up */

enum { SCT_OVERDUE = 2 }; /* seconds */

/* Polling for something that is on its way. False, with the clock lost, once it is overdue. */
struct sct_patience {
  unsigned polls;
  double since;
};
bool sct_keep_waiting(struct sct_patience *patience);

/* channel.c, for any thread. */
struct sct_stamp {
  double clock;
  uint64_t lineage;   /* of the message's communicator */
  uint64_t sync_send; /* not 0: a synchronous send, or with `is_answer` the reply to one */
  int source, tag;    /* as the receiver's status will show them */
  int sender;         /* in MPI_COMM_WORLD */
  int is_answer;
};

/* A buffer that MPI may still be using. */
struct sct_buffer {
  STAILQ_ENTRY(sct_buffer) link;
  MPI_Request request;
  struct sct_stamp stamp; /* for a collective, just its clock */

  /* The rest is for collectives. */
  LIST_ENTRY(sct_buffer) in_flight; /* a nonblocking one, until `request` is complete */
  MPI_Comm comm;                    /* while in flight, or else MPI_COMM_NULL */
  MPI_Request anchor;               /* keeps `comm` alive if the program has freed it */
  int count;
  double clocks[]; /* what a collective brought */
};

void sct_channel_open(void);
void sct_channel_close(void); /* collective */
void sct_channel_send(int world_rank, struct sct_stamp stamp);
bool sct_channel_receive(struct sct_stamp *stamp);   /* false if there is none now */
void sct_channel_discard(struct sct_buffer *buffer); /* frees it when MPI is done with it */
/* A nonblocking collective of ours is tracked from its start until it is done. */
void sct_channel_track(struct sct_buffer *buffer, MPI_Comm comm);
bool sct_channel_done(struct sct_buffer *buffer);
/* Waits for a collective's clocks, takes the latest, and frees the buffer. */
void sct_collective_end(struct sct_buffer *buffer);

/* comms.c, for any thread. */
struct sct_envelope {
  const struct sct_known_comm *comm; /* only to compare; NULL if there is no message to follow */
  uint64_t lineage;
  int source, tag;
  int destination; /* of a send, in MPI_COMM_WORLD */
};
struct sct_known_comm *sct_followed_comm(MPI_Comm comm); /* or NULL, on all of its ranks alike */
struct sct_envelope sct_envelope_to(MPI_Comm comm, int to, int tag);
struct sct_envelope sct_envelope_from(MPI_Comm comm, int from, int tag);

/* messages.c. A receive is on the heap from its post until sct_receive_end frees it. */
struct sct_sync_send *sct_announce(const struct sct_envelope *envelope, bool synchronous); /* any */
bool sct_read_stamp(void); /* false if there is none now */
bool sct_keep_up(void);    /* any thread: sct_following(), after reading the stamps that are due */
struct sct_receive *sct_receive_post(const struct sct_envelope *envelope);
void sct_receive_cancel(struct sct_receive *receive);
void sct_receive_end(struct sct_receive *receive, const MPI_Status *status); /* NULL: abandoned */

/* sync_sends.c: a synchronous send ends no earlier than its receive was posted. */
struct sct_sync_send *sct_sync_send_new(uint64_t *number);
/* A standard send also ends no later than the call that completes it has really blocked. */
void sct_sync_send_make_standard(struct sct_sync_send *sync_send);
bool sct_sync_send_is_standard(const struct sct_sync_send *sync_send);
void sct_sync_send_answer(uint64_t number, double clock);
void sct_sync_send_complete(struct sct_sync_send *sync_send);
void sct_sync_send_drop(struct sct_sync_send *sync_send);
bool sct_sync_sends_unanswered(void);
/* These go around a call that may block for synchronous sends. */
void sct_sync_sends_begin_call(void);
void sct_sync_sends_end_call(bool (*read_stamp)(void));

/* requests.c, for any thread. */
void sct_follow_receive(const struct sct_envelope *envelope, MPI_Request request);
void sct_follow_collective(struct sct_buffer *buffer, MPI_Request request);

#endif
