/* What the replay of the ranks' logs adds to a profile. doc/replay.md has the model. */
#ifndef SCT_PROFILE_REPLAYED_H
#define SCT_PROFILE_REPLAYED_H

#include "profile/details.h"
#include "profile/number_set.h"

/* The numbers are in snapshots. */
enum sct_work_kind {
  SCT_TIMER_WORK,    /* with that of the timers inside */
  SCT_OWN_WORK,      /* without it */
  SCT_FUNCTION_WORK, /* the part of that under a function */
  SCT_STRETCH_WORK,  /* the part before a call site, where there are no samples to name it */
};

/* Of all timers together. */
enum { SCT_MOST_DELAYS = 40 };

/* How one piece of a timer's work holds ranks up. Seconds are summed over the ranks that do it. */
struct sct_delay {
  uint64_t key, parent; /* hashes. The parent is the piece of work around this one, or 0 */
  int kind;             /* enum sct_work_kind */
  struct sct_code code;
  const char *operation; /* of that call site */
  struct sct_ranking work;
  double waiting;  /* that would go if they all did the same in each step, and at the same time */
  double chained;  /* the part of that which comes from doing it one after the other */
  double critical; /* by which they would be done sooner without it */
  double error;    /* the standard error of `waiting`, where it is an estimate; or 0 */
  sct_number_set waiting_ranks;
};
typedef SCT_ARRAY(struct sct_delay) sct_delays;

/* Of a function or a stretch, for people and to be freed: "solve (cg.c:80)", or "the work before
 * MPI_Wait in halo (halo.c:12)". */
char *sct_delayed_code(const struct sct_delay *delay);
/* Adds those of other ranks, and frees what it has. Equal strings must have equal addresses. */
void sct_delays_take(sct_delays *into, struct sct_delay *delay);

enum { SCT_MOST_BLOCKS = 64 };

/* From one block of ranks to another, each known by its first rank. */
struct sct_traffic {
  int from, to;
  double messages, bytes;
  double crossing_messages, crossing_bytes; /* between nodes */
  double waiting;                           /* of `to` for `from`, on an ideal network */
};

/* A timer's call, or with an operation one of MPI in that timer. Times count from the end of
 * MPI_Init, and are moved so that no message arrives before it is sent. */
struct sct_bar {
  int rank, depth;
  const char *timer, *operation;
  double begin, end;
};

/* A message, a collective's last rank, or the posting of a receive that a send waited for. */
struct sct_arrow {
  int from, to;
  double sent, received;
  bool awaited; /* it was the last thing that the receiver waited for */
};

struct sct_replayed {
  double share; /* of the run that was replayed; 0 if there was no replay */
  int windows;
  bool stopped;                          /* its time ran out */
  int block;                             /* ranks in each block of the traffic */
  SCT_ARRAY(struct sct_traffic) traffic; /* by `to`, then `from` */
  /* A stretch of one window, on a few ranks. */
  SCT_ARRAY(struct sct_bar) bars;
  SCT_ARRAY(struct sct_arrow) arrows;
};

/* Orders the lists, and adds up the traffic between the same blocks. */
void sct_replayed_settle(struct sct_replayed *replayed);
/* That of the whole job. */
struct sct_traffic sct_all_traffic(const struct sct_replayed *replayed);

#endif
