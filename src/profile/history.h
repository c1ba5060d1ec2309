/* A timer's history: how long its single calls took, and when in the run its time was spent.
 * The same struct serves one thread, one rank and all ranks. Times are seconds. */
#ifndef SCT_PROFILE_HISTORY_H
#define SCT_PROFILE_HISTORY_H

#include "profile/measures.h"

enum {
  SCT_SLOWEST_CALLS = 5,
  SCT_BUCKETS_PER_OCTAVE = 16,
  SCT_LAST_BUCKET = 64 * SCT_BUCKETS_PER_OCTAVE,
  SCT_INTERVALS = 64, /* that one rank needs at most */
};

struct sct_call {
  int rank, thread; /* the thread may be SCT_SERIAL_PHASE */
  uint64_t number;  /* among its thread's calls on that path, from 1 */
  double at;        /* when it started, in seconds since 1970 */
  double seconds;
};

/* The calls from sct_bucket_start(index) up to the start of the next bucket. */
struct sct_bucket {
  int index;
  double calls;
};
int sct_bucket_of(double seconds);
double sct_bucket_start(int index);

/* A call that lasts over several intervals has a part of its time and of its count in each. */
struct sct_interval {
  double time, calls; /* summed over ranks */
  double max;         /* the longest rank's time */
  int max_rank;
};

struct sct_history {
  /* Calls of under about 4 microseconds are only counted. */
  double short_calls, short_time;
  SCT_ARRAY(struct sct_bucket) buckets; /* of the other calls, ascending */
  struct sct_spread first;              /* each rank's first call */
  double shortest;
  int shortest_rank;
  SCT_ARRAY(struct sct_call) slowest; /* the slowest first */

  /* Interval i of the series lasts from start + i * interval, in seconds since 1970. `interval` is
   * a power of two and `start` a multiple of it, so that the series of all ranks line up. */
  double start, interval;
  SCT_ARRAY(struct sct_interval) series;
};

/* Of a row or a path: none if histories were off, and else one. */
typedef SCT_ARRAY(struct sct_history) sct_histories;

static inline const struct sct_history *sct_history_in(const sct_histories *histories) {
  return histories->count ? histories->at : NULL;
}

/* What the history that is added is to the one that it is added to. */
enum sct_history_relation {
  SCT_SAME_RANK, /* more time of the same rank */
  SCT_SAME_TIME, /* a thread beside the rank's slowest: its calls count, but not its time */
  SCT_OTHER_RANKS,
};
void sct_history_add(sct_histories *into, const sct_histories *from,
                     enum sct_history_relation relation);
void sct_history_add_bucket(struct sct_history *history, int index, double calls);
void sct_history_add_call(struct sct_history *history, const struct sct_call *call);
/* Joins the intervals until they are as long as `interval`. For one rank that loses nothing; after
 * ranks have been added, `max` becomes an upper bound. */
void sct_history_coarsen(struct sct_history *history, double interval);
void sct_histories_free(sct_histories *histories);

/* The shortest interval with which SCT_INTERVALS cover the time from `start` to `end`. */
double sct_interval_for(double start, double end);

/* The time that `fraction` of the calls do not exceed: within 9% above 5 microseconds, and below
 * that the mean of the short calls. NAN if no call has ended. */
double sct_history_quantile(const struct sct_history *history, double fraction);

#endif
