/* Ranks that differ at random in their timers, paths, threads and counters. Every time is a
 * multiple of 1/8, so sums are exact in any order. */
#ifndef SCT_TESTS_RANDOM_JOB_H
#define SCT_TESTS_RANDOM_JOB_H

#include "profile/merge.h"
#include "profile/ranks.h"
#include "unit.h"

static double random_time(unsigned long *seed) { return 0.125 * (1 + random_below(seed, 8)); }

static void add_random_row(unsigned long *seed, struct sct_profile *profile,
                           struct sct_process *process) {
  int context = random_below(seed, (int)profile->contexts.count), path = -1, timer = 0;
  for (int depth = random_below(seed, 3); depth >= 0; depth--) {
    timer = random_below(seed, (int)process->timers.count);
    path = sct_profile_path(profile, context, path, process->timers.at[timer]);
  }
  double time = random_time(seed);
  struct sct_row *row = SCT_PUSH(process->rows);
  *row = (struct sct_row){path,       timer,    random_below(seed, process->threads + 1) - 1,
                          .calls = 2, 3 * time, time,
                          2 * time};
  row->running = random_below(seed, 9) == 0;
  *SCT_PUSH(row->values) = sct_value_of(SCT_MPI_TIME, time);
  int counter =
      sct_profile_counter(profile, random_below(seed, 2) ? "cells" : "PAPI_TOT_INS", false);
  *SCT_PUSH(row->values) = (struct sct_value){counter, 24 * time, 8 * time, 16 * time, 8, 8};
  *SCT_PUSH(process->operations) =
      (struct sct_operation_row){path,
                                 sct_intern(profile, "MPI_Wait"),
                                 sct_intern(profile, "wait"),
                                 sct_intern(profile, "mpi"),
                                 {random_below(seed, 3), 2, 1, 64, time}};
}

/* One rank's own profile, with its process folded in. */
static struct sct_stored random_rank(unsigned long *seed, int rank, int ranks,
                                     struct sct_choices choices) {
  static const char *const names[] = {"ocean", "ice", "a/b", "\"quoted\"", "größe"};
  struct sct_stored own = {.profile = sct_profile_empty()};
  struct sct_profile *profile = &own.profile;
  struct sct_process *process = SCT_PUSH(own.processes);
  int threads = 1 << random_below(seed, 2), first = random_below(seed, 5);
  *process = (struct sct_process){rank, threads, threads, true,
                                  .host = sct_intern(profile, rank < 3 ? "n1" : "n2")};
  profile->choices = choices;
  profile->run = (struct sct_run){.started = 1e9,
                                  .elapsed = 100,
                                  .ranks = ranks,
                                  .threads = threads,
                                  .longest_name = 8,
                                  .mpi = true,
                                  .openmp = true,
                                  .threaded = true,
                                  .complete = true};
  /* Known to all from the start, as the order in which counters are listed is that of merging. */
  sct_profile_counter(profile, "cells", false);
  sct_profile_counter(profile, "PAPI_TOT_INS", false);
  for (int i = 0; i < 2; i++) {
    int context = sct_profile_context(profile, i ? "pairs" : "model", i ? rank / 2 * 2 : 0);
    profile->contexts.at[context].size = i ? 2 : ranks;
    *SCT_PUSH(process->memberships) = (struct sct_membership){context, i ? rank % 2 : rank};
  }
  for (int i = random_below(seed, 5); i >= 0; i--)
    *SCT_PUSH(process->timers) = sct_intern(profile, names[(first + i) % 5]);
  for (int i = random_below(seed, 25); i > 0; i--) add_random_row(seed, profile, process);
  sct_process_sort(profile, process);
  sct_fold_process(profile, process);
  return own;
}

static struct sct_choices random_choices(unsigned long *seed) {
  return (struct sct_choices){random_below(seed, 3) - 2,
                              random_below(seed, 3) - 2,
                              1 << random_below(seed, 4),
                              SCT_EVENT_COUNTS + random_below(seed, 2),
                              random_below(seed, 2),
                              random_below(seed, 2),
                              NULL};
}

#endif
