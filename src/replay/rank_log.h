/* One rank's log as the replay takes it: in seconds since the end of MPI_Init by the rank's own
 * clock, and in the terms of its profile. */
#ifndef SCT_REPLAY_RANK_LOG_H
#define SCT_REPLAY_RANK_LOG_H

#include "hooks/log.h"
#include "profile/profile.h"

struct sct_window {
  double from, to;
};

/* A call of MPI, and the stretch of work since the last. */
struct sct_logged_call {
  double end, mpi;
  int path;         /* of the innermost open timer */
  int site;         /* among the log's sites, or -1 */
  bool opens;       /* a window: only its end is known */
  bool counts;      /* it is not in a pause, nor before a reset */
  bool is_followed; /* false for one of another runtime */
  /* Those of its stretch end before these, and begin at those of the last call. */
  int entries_end, timer_calls_end, samples_end;
};

struct sct_logged_timer_call {
  int path, calls;
  double end, seconds;
  bool is_around_calls;
};

struct sct_logged_sample {
  int path;
  int function; /* the innermost of the program's own, or -1 */
  int periods;
};

/* One of the program's own functions, under one chain of callers in a timer. */
struct sct_logged_function {
  int parent; /* which precedes it, or -1 */
  int path;
  struct sct_code code;
  double periods; /* sampled in it and its callees, in the whole run */
};

struct sct_logged_site {
  struct sct_code code;
  const char *operation;
};

/* Of a timer's own time, in the whole run. */
struct sct_logged_totals {
  double periods;                    /* sampled */
  double in_calls, in_start_and_end; /* the seconds of the logged thread in MPI */
  double calls;                      /* of the first */
};

struct sct_logged_partner {
  int world_rank;
  uint64_t messages, bytes; /* sent to it */
};

/* All zeros is that of a rank which has kept none. */
struct sct_rank_log {
  double length; /* of the run */
  double sampling_period;
  double taking;                        /* the seconds that it took to bring it into this form */
  bool has_other_threads;               /* that communicate */
  SCT_ARRAY(struct sct_window) windows; /* the last reaches to INFINITY if it is still open */
  SCT_ARRAY(struct sct_logged_call) calls;
  SCT_ARRAY(struct sct_log_entry) entries; /* the wrappers' */
  SCT_ARRAY(struct sct_logged_timer_call) timer_calls;
  SCT_ARRAY(struct sct_logged_sample) samples;
  SCT_ARRAY(struct sct_logged_function) functions;
  SCT_ARRAY(struct sct_logged_site) sites;
  SCT_ARRAY(struct sct_logged_totals) totals; /* by path; the last may be missing */
  SCT_ARRAY(struct sct_logged_partner) partners;
};

void sct_rank_log_free(struct sct_rank_log *log);

#endif
