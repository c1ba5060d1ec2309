#include "profile/own_time.h"

#include <math.h>

struct sct_rank_path sct_rank_path_of(int path, const struct sct_path *sums) {
  double time = sums->time.max,
         mpi = sums->pop_inputs.cpus ? time - sums->pop_inputs.outside_max : NAN;
  double io =
      fmin(sct_amount_or(&sums->values, SCT_IO_DELAY, sct_io_duration(&sums->values)), time);
  return (struct sct_rank_path){
      .path = path,
      .calls = (double)sums->calls,
      .time = time,
      .mpi = mpi,
      .mpi_io = fmin(sct_amount_or(&sums->values, SCT_MPI_IO_TIME, 0), io),
      .ideal_wait = sct_amount_or(&sums->values, SCT_IDEAL_WAIT, 0),
      .unfollowed_wait = sct_amount_or(&sums->values, SCT_UNFOLLOWED_WAIT, 0),
      .io = io,
      .beside_main = sums->slowest_thread >= 0,
      .useful = sums->pop_inputs.useful_sum,
      .instructions = sums->pop_inputs.cpus ? sums->pop_inputs.instructions : NAN};
}

struct sct_split sct_split_of(const struct sct_rank_path *own) {
  double wait = isnan(own->mpi) ? 0 : fmax(0, own->mpi - own->mpi_io);
  return (struct sct_split){fmax(0, own->time - wait - own->io), wait,
                            fmax(0, own->ideal_wait - own->mpi_io), own->unfollowed_wait, own->io};
}

static int order_by_path(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_rank_path *)left)->path,
                   ((const struct sct_rank_path *)right)->path);
}

/* -1 if the rank has not run a path around that one. */
static int parent_among(const struct sct_profile *profile, const sct_rank_paths *paths, size_t i,
                        int program) {
  struct sct_rank_path key = {.path = sct_enclosing_path(profile, paths->at[i].path, program)};
  const struct sct_rank_path *parent =
      bsearch(&key, paths->at, paths->count, sizeof key, order_by_path);
  return parent ? (int)(parent - paths->at) : -1;
}

static void add_split(struct sct_split *into, struct sct_split from, double sign) {
  *into = (struct sct_split){into->work + sign * from.work, into->wait + sign * from.wait,
                             into->ideal_wait + sign * from.ideal_wait,
                             into->unfollowed_wait + sign * from.unfollowed_wait,
                             into->io + sign * from.io};
}

static double share_that_counts(double too_much, double all) {
  return too_much > 0 && all > 0 ? fmax(0, 1 - too_much / all) : 1;
}

/* A timer of the main thread holds the time for which the rank waited. Where the timers of other
 * threads within it claim more, the rest of their calls ran beside work and has cost nothing. */
static void drop_hidden_calls(const struct sct_profile *profile, const sct_rank_paths *paths,
                              int program, struct sct_split *splits) {
  struct sct_split *claimed = sct_alloc(paths->count, sizeof *claimed);
  int *mains = sct_alloc(paths->count, sizeof *mains);
  for (size_t i = 0; i < paths->count; i++) {
    int parent = paths->at[i].beside_main ? parent_among(profile, paths, i, program) : -1;
    mains[i] = parent >= 0 && paths->at[parent].beside_main ? mains[parent] : parent;
    if (mains[i] >= 0) add_split(&claimed[mains[i]], splits[i], 1);
  }
  for (size_t i = 0; i < paths->count; i++) {
    if (mains[i] < 0) continue;
    const struct sct_split *left = &splits[mains[i]], *all = &claimed[mains[i]];
    if (!isnan(paths->at[mains[i]].mpi))
      splits[i].wait *= share_that_counts(-left->wait, all->wait);
    splits[i].io *= share_that_counts(-left->io, all->io);
  }
  free(mains);
  free(claimed);
}

struct sct_split *sct_own_splits(const struct sct_profile *profile, const sct_rank_paths *paths,
                                 int program) {
  struct sct_split *splits = sct_alloc(paths->count, sizeof *splits);
  for (size_t i = 0; i < paths->count; i++) {
    struct sct_split own = sct_split_of(&paths->at[i]);
    int parent = parent_among(profile, paths, i, program);
    add_split(&splits[i], own, 1);
    if (parent >= 0) add_split(&splits[parent], own, -1);
  }
  drop_hidden_calls(profile, paths, program, splits);
  /* Children that ran side by side on several threads may add up to more than their parent. */
  for (struct sct_split *own = splits; own < splits + paths->count; own++)
    *own = (struct sct_split){fmax(0, own->work), fmax(0, own->wait),
                              fmax(0, fmin(own->ideal_wait, own->wait)),
                              fmax(0, fmin(own->unfollowed_wait, own->wait)), fmax(0, own->io)};
  return splits;
}
