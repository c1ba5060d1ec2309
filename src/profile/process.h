/* The full detail of one rank. Its strings and indices belong to a profile that outlives it. */
#ifndef SCT_PROFILE_PROCESS_H
#define SCT_PROFILE_PROCESS_H

#include "profile/profile.h"

/* One thread's time on one path. */
struct sct_row {
  int path;
  int timer;  /* index in sct_process.timers, or -1 if the program did not create it */
  int thread; /* a number, or SCT_SERIAL_PHASE */
  bool running;
  bool unstopped; /* it runs because a stop was skipped, so its time is not its own */
  bool enclosed;  /* parallel time within a serial interval of the same timer */
  uint64_t calls; /* a running interval counts as one */
  double time, min, max;
  double running_for;
  sct_values values;
  sct_histories history; /* JSON keeps only that of the path */
};

/* The calls of one function in one bin, on all threads of the rank. */
struct sct_operation_row {
  int path;
  const char *name, *role, *runtime;
  struct sct_bin bin;
};

struct sct_detail_row {
  int path;
  struct sct_detail detail; /* of this rank alone */
};

struct sct_stacks_row {
  int path;
  sct_frames frames; /* whose computing is still the sum of all threads */
};

/* A long call that ended shortly before a snapshot, or was running at it. */
struct sct_recent_call {
  int path, thread;
  const char *operation; /* NULL for a call of the timer itself */
  double at, seconds;    /* `at` is its start, in seconds since 1970 */
  bool running;
};

/* The rank's number in the communicator of a context. */
struct sct_membership {
  int context, rank;
};

typedef SCT_ARRAY(struct sct_row) sct_rows;

struct sct_process {
  int rank;
  int threads;    /* every number below it exists */
  int team;       /* the largest OpenMP team that libsct-intercept saw, and at least 1 */
  int usual_team; /* see core/runtimes/regions.h; 0 in older files, where `team` stands in */
  bool observed;  /* libsct-intercept saw all its MPI and OpenMP, so those times can be trusted */
  bool ideal;     /* so can SCT_IDEAL_WAIT */
  const char *host;
  const char *program; /* its executable, or NULL */
  /* The ranks that it keeps communicating with, if they are not the whole job: the lowest of them,
   * and their number. Else both are 0. */
  int community, community_size;
  sct_number_set cpus; /* that its threads may run on */
  sct_values values;   /* of the rank as a whole, over the time that was measured */
  sct_devices devices;
  double elapsed;
  SCT_ARRAY(const char *) timers; /* names in the order of creation, used or not */
  SCT_ARRAY(struct sct_membership) memberships;
  sct_rows rows;
  /* What the other threads did while the main thread had a path open in the serial phase: their
   * time in parallel regions, with its events. Only under libsct-intercept. */
  sct_rows worker_rows;
  SCT_ARRAY(struct sct_operation_row) operations;
  SCT_ARRAY(struct sct_detail_row) details; /* by path. JSON keeps only their sums over ranks */
  SCT_ARRAY(struct sct_stacks_row) stacks;  /* likewise */
  /* Only in snapshots. By thread, and in the order in which they ended. */
  SCT_ARRAY(struct sct_recent_call) recent_calls;
};

void sct_process_free(struct sct_process *process);

/* Orders both kinds of rows by path and thread, and operations by path and name, joining those that
 * differ in nothing else. Whoever fills a process calls it last; all readers rely on it. */
void sct_process_sort(const struct sct_profile *profile, struct sct_process *process);

static inline int sct_usual_threads(const struct sct_process *process) {
  return process->usual_team > 0 ? process->usual_team : process->team;
}

/* -1 if the process has no part in that context. */
int sct_process_rank_in(const struct sct_process *process, int context);

/* Adds the time, calls and values of `from`, which is of the same thread, but not its history. */
void sct_row_add(const struct sct_profile *profile, struct sct_row *into,
                 const struct sct_row *from);
void sct_row_free(struct sct_row *row);

/* The row's time outside MPI, the OpenMP runtime and waits for a GPU; NAN if not observed. */
double sct_row_useful(const struct sct_row *row);

#endif
