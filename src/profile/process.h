/* The full detail of one rank. Its strings and indices belong to a profile that outlives it. */
#ifndef SCT_PROFILE_PROCESS_H
#define SCT_PROFILE_PROCESS_H

#include "profile/profile.h"

/* What libsct-intercept saw a thread do during a row's time. Seconds, but for the last two. */
enum sct_activity {
  SCT_IN_MPI,         /* or in OpenSHMEM */
  SCT_WAITING,        /* at OpenMP barriers and for tasks */
  SCT_OVERHEAD,       /* starting OpenMP regions, and waiting for critical sections */
  SCT_IN_REGIONS,     /* in the parallel regions that it opened */
  SCT_REGION_THREADS, /* the same, times the size of each team */
  SCT_REGION_MPI,     /* the part of SCT_IN_MPI inside those regions */
  SCT_IDEAL_WAITING,  /* the part of SCT_IN_MPI that would remain on an ideal network */
  SCT_USEFUL_INSTRUCTIONS,
  SCT_USEFUL_CYCLES,
  SCT_ACTIVITIES
};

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
  sct_tallies tallies;
  double *spent; /* SCT_ACTIVITIES values that the row owns, or NULL */
};

/* The calls of one function in one bin, on all threads of the rank. */
struct sct_operation_row {
  int path;
  const char *name, *role;
  struct sct_bin bin;
};

/* The rank's place in the communicator of a context. */
struct sct_membership {
  int context, rank;
};

typedef SCT_ARRAY(struct sct_row) sct_rows;

struct sct_process {
  int rank;
  int threads;   /* every number below it exists */
  int team;      /* the largest OpenMP team that libsct-intercept saw, and at least 1 */
  bool observed; /* libsct-intercept saw all its MPI and OpenMP, so `spent` can be trusted */
  bool ideal;    /* and SCT_IDEAL_WAITING too */
  const char *host;
  double elapsed;
  SCT_ARRAY(const char *) timers; /* names in the order of creation, used or not */
  SCT_ARRAY(struct sct_membership) memberships;
  sct_rows rows;
  /* What the other threads did while the main thread had a path open in the serial phase: their
   * time in parallel regions, with its events. Only under libsct-intercept. */
  sct_rows shares;
  SCT_ARRAY(struct sct_operation_row) operations;
};

void sct_process_free(struct sct_process *process);

/* Orders rows and shares by path and thread, and operations by path and name, joining those that
 * differ in nothing else. Whoever fills a process calls it last; all readers rely on it. */
void sct_process_sort(struct sct_process *process);

/* -1 if the process has no part in that context. */
int sct_process_rank_in(const struct sct_process *process, int context);

/* Adds the time, calls and counters of `from`. */
void sct_row_add(struct sct_row *into, const struct sct_row *from);
void sct_row_free(struct sct_row *row);

/* The row's time outside MPI and the OpenMP runtime; NAN without `spent`. */
double sct_row_useful(const struct sct_row *row);

/* The consecutive rows of one path, from `first`: returns the index after them. */
size_t sct_rows_of_path(const sct_rows *rows, size_t first);

/* A rank's time on a path with these `count` rows: its serial time plus its slowest thread's,
 * without what is enclosed. `slowest`, unless NULL, gets that thread or SCT_SERIAL_PHASE. */
double sct_rank_time(const struct sct_row *rows, size_t count, int *slowest);

#endif
