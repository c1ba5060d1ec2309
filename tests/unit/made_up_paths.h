/* Builds a merged profile path by path, from each rank's time. */
#ifndef SCT_TESTS_MADE_UP_PATHS_H
#define SCT_TESTS_MADE_UP_PATHS_H

#include "profile/rank_classes.h"

#include <math.h>

static struct sct_profile profile;

static inline void begin_run(int ranks, int threads) {
  sct_profile_free(&profile);
  profile.run.ranks = ranks;
  profile.run.threads = threads;
  profile.run.mpi = ranks > 1;
  int context = sct_profile_context(&profile, "model", 0);
  profile.contexts.at[context].size = ranks;
}

/* One time for each rank of the run, or NAN where the rank did not run the timer. */
#define EACH_RANK(...) ((const double[]){__VA_ARGS__})

/* NOLINTBEGIN(clang-analyzer-core.*): it does not know that these lists have run.ranks entries. */
/* It has 10 calls on each rank. */
static inline int add_timer_in(int context, int parent, const char *name, const double *times) {
  int index = sct_profile_path(&profile, context, parent, name);
  struct sct_path *path = &profile.paths.at[index];
  for (int rank = 0; rank < profile.run.ranks; rank++) {
    struct sct_spread own = sct_spread_of(times[rank], rank);
    if (!isnan(times[rank])) sct_spread_add(&path->time, &own);
  }
  path->self = path->thread_time = path->even_time = path->time.sum;
  path->calls = 10 * (uint64_t)path->time.count;
  if (parent >= 0) profile.paths.at[parent].self -= path->time.sum;
  return index;
}

static inline int add_timer(int parent, const char *name, const double *times) {
  return add_timer_in(0, parent, name, times);
}

/* For ranks of one thread, which spent `useful` of the timer's time outside MPI. */
static inline void observe(int index, const double *useful, double ideal) {
  struct sct_path *path = &profile.paths.at[index];
  for (int rank = 0; rank < profile.run.ranks; rank++) {
    double u = useful[rank];
    struct sct_pop_inputs own = {1, rank, path->time.max, u, u, ideal, NAN, NAN, u, u, 0, 0, 0};
    if (!isnan(u)) sct_pop_inputs_add(&path->pop_inputs, &own);
  }
}

static inline void add_count(sct_values *values, const char *name, double sum) {
  int counter = sct_profile_counter(&profile, name, true);
  *SCT_PUSH(*values) = (struct sct_value){.metric = counter, .amount = sum};
}

static inline void add_operation(int path, const char *name, double bytes, const double *times) {
  struct sct_operation *operation = sct_profile_operation(&profile, path, name, "all2all", "mpi");
  for (int rank = 0; rank < profile.run.ranks; rank++) {
    struct sct_rank_time own = {rank, times[rank]};
    struct sct_bin bin = {sct_size_class((uint64_t)bytes), 2, 10, 10 * bytes, own.time};
    sct_operation_add_bin(operation, &bin);
    sct_operation_add_rank(operation, own.rank, own.time);
  }
}

/* Ten steps in which rank 0 works for 20 ms and rank 1 for 80 ms, each ending in a barrier. */
enum { PROGRAM, STEP, WORK, SYNC };
static inline void one_slow_rank(bool observed) {
  begin_run(2, 1);
  add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (0.8, 0.8));
  add_timer(PROGRAM, "step", EACH_RANK (0.8, 0.8));
  add_timer(STEP, "work", EACH_RANK (0.2, 0.8));
  add_timer(STEP, "sync", EACH_RANK (0.6, 0));
  if (!observed) return;
  for (int path = PROGRAM; path <= WORK; path++) observe(path, EACH_RANK (0.2, 0.8), NAN);
  observe(SYNC, EACH_RANK (0, 0), NAN);
  add_operation(SYNC, "MPI_Barrier", 0, EACH_RANK (0.6, 0));
}

/* 2 ranks of 2 threads: every factor differs from 1 and from every other. */
static inline void hybrid_run(void) {
  begin_run(2, 2);
  add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10));
  profile.paths.at[PROGRAM].pop_inputs = (struct sct_pop_inputs){.cpus = 4,
                                                                 .busiest_rank = 1,
                                                                 .elapsed = 10,
                                                                 .useful_sum = 10.8,
                                                                 .useful_max = 6,
                                                                 .ideal = 9.5,
                                                                 .instructions = NAN,
                                                                 .cycles = NAN,
                                                                 .outside_sum = 24,
                                                                 .outside_max = 8,
                                                                 .idle = 9.6,
                                                                 .overhead = 1.2};
}

/* A rank's seconds in a timer, without its children's. */
struct own_time {
  double work, wait, io;
};

/* Makes a run of 10 s on two ranks of one kind, whose timers then each get a split(). */
static inline void begin_split_run(void) {
  begin_run(2, 1);
  add_timer(-1, SCT_PROGRAM_TIMER, EACH_RANK (10, 10));
  struct sct_rank_class *kind = SCT_PUSH(profile.rank_classes);
  kind->time = kind->busy = profile.paths.at[PROGRAM].time;
  sct_set_add(&kind->ranks, 0, 1);
}

/* Adds a rank's own time to `path`. `work_inside` is that of the timers inside it. */
static inline void split(int path, int rank, struct own_time own, double work_inside) {
  struct sct_class_times part = {.calls = 1,
                                 .time = sct_spread_of(profile.paths.at[path].time.max, rank),
                                 .all_work = sct_spread_of(own.work + work_inside, rank),
                                 .work = sct_ranking_of(own.work, rank),
                                 .wait = sct_spread_of(own.wait, rank),
                                 .io = sct_spread_of(own.io, rank)};
  sct_path_add_class_times(&profile.paths.at[path], &part);
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
