/* What the snapshots of a job say about it now: where each rank is, where time is going, and which
 * ranks have not been heard from. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_JOB_STATE_H
#define SCT_ANALYSIS_DIAGNOSIS_JOB_STATE_H

#include "profile/snapshot.h"

/* The timers that are open on a rank. */
struct sct_position {
  char *inside;       /* the innermost of each thread, as in "halo and output"; NULL for none */
  char *within;       /* the others, outermost first, as in "total > step"; NULL for none */
  double for_seconds; /* since the last of the innermost started */
};

struct sct_position sct_position_of(const struct sct_profile *profile,
                                    const struct sct_process *process);

/* Ranks whose snapshots were taken on one occasion and in one position. */
struct sct_position_group {
  int occasion;
  bool in_mpi;
  const char *inside, *within;
  double shortest, longest; /* of for_seconds, or outside timers of the time in the MPI call */
  sct_number_set ranks;
};

/* The timers of one name, over each rank's latest window. */
struct sct_hot_spot {
  const char *name;
  struct sct_spread share; /* of the window, spent in it and in no timer inside it */
  double calls_per_second; /* of all ranks together */
};

struct sct_heard {
  int rank;
  double taken, interval;
  bool ended;
};

struct sct_job_state {
  int size;              /* of the job */
  double began;          /* seconds since 1970 */
  double oldest, newest; /* snapshot */
  double interval;       /* the longest of any rank */
  double window_sum;
  bool nested;
  const char *program;
  SCT_ARRAY(struct sct_heard) heard;
  SCT_ARRAY(struct sct_position_group) groups;
  SCT_ARRAY(struct sct_hot_spot) hot_spots;
  SCT_ARRAY(struct sct_throughput) throughputs; /* of the rank that came furthest */
  struct sct_names names;
  struct sct_map group_index, hot_spot_index;
};

/* Start with all zeros, add the snapshots in the order of their ranks, then sort: the largest
 * group and the hottest spot come first. */
void sct_job_state_add(struct sct_job_state *state, const struct sct_snapshot *snapshot);
void sct_job_state_sort(struct sct_job_state *state);
void sct_job_state_free(struct sct_job_state *state);

/* Whether more snapshots were due between `taken` and `now` than a slow write explains. */
bool sct_is_overdue(double taken, double interval, double now);

/* Free `.at` of these. A stale rank has not ended, and was overdue at the newest snapshot. */
sct_number_set sct_missing_ranks(const struct sct_job_state *state);
sct_number_set sct_stale_ranks(const struct sct_job_state *state, double *oldest);

#endif
