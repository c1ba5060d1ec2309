#include "analysis/efficiency/figures.h"

#include <math.h>

/* Of a timer's time. Below it, the order of the ranks' useful times is noise. */
static const double LEAST_USEFUL = 0.1;

bool sct_is_mostly_waiting(const struct sct_path *path) {
  return path->pop_inputs.cpus && path->pop_inputs.useful_max < LEAST_USEFUL * path->time.max;
}

struct sct_balance sct_balance_of(const struct sct_profile *profile, const struct sct_path *path) {
  const struct sct_pop_inputs *inputs = &path->pop_inputs;
  struct sct_balance balance = {NAN, path->time.max_rank, path->slowest_thread, path->slowest_host};
  if (!inputs->cpus) {
    if (path->time.count > 1 || path->slowest_thread >= 0)
      balance.imbalance = path->time.max / sct_balanced_time(path) - 1;
  } else if (inputs->cpus > 1 && !sct_is_mostly_waiting(path)) {
    /* Ranks that wait for each other all take equally long, so this goes by their work. */
    struct sct_efficiency efficiency = sct_efficiency_of(profile, (int)(path - profile->paths.at));
    const double *of = efficiency.of;
    double of_both = of[SCT_MPI_LOAD_BALANCE] *
                     (isnan(of[SCT_OPENMP_LOAD_BALANCE]) ? 1 : of[SCT_OPENMP_LOAD_BALANCE]);
    balance.imbalance = 1 / (isnan(of_both) ? of[SCT_LOAD_BALANCE] : of_both) - 1;
    if (inputs->busiest_rank != path->time.max_rank)
      balance =
          (struct sct_balance){balance.imbalance, inputs->busiest_rank, -1, path->busiest_host};
    if (1 / of[SCT_MPI_LOAD_BALANCE] - 1 <= SCT_EVEN && path->slowest_thread < 0) balance.rank = -1;
    if (1 / of[SCT_OPENMP_LOAD_BALANCE] - 1 <= SCT_EVEN) balance.thread = -1;
  }
  if (balance.imbalance < 0) balance.imbalance = 0;
  if (!(balance.imbalance > SCT_EVEN) || balance.rank < 0)
    return (struct sct_balance){balance.imbalance, -1, -1, NULL};
  return balance;
}

int sct_measured_ranks(const struct sct_profile *profile) {
  int ranks = 0;
  SCT_EACH (rank_class, profile->rank_classes)
    ranks = sct_add_counts(ranks, rank_class->time.count);
  if (!ranks) return profile->run.ranks;
  SCT_EACH (path, profile->paths)
    if (path->time.count > ranks) ranks = path->time.count;
  return ranks;
}

static double start_of_library(const struct sct_profile *profile) {
  double started = profile->run.started, origin = started, first_interval = NAN;
  if (started != floor(started)) return started;
  /* Older files have the start in whole seconds, but their calls and series tell the rest. */
  SCT_EACH (path, profile->paths)
    SCT_EACH (history, path->history) {
      if (history->series.count) {
        double last = history->start + (double)(history->series.count - 1) * history->interval;
        first_interval = fmin(first_interval, history->start);
        origin = fmax(origin, last - profile->run.elapsed);
      }
      SCT_EACH (call, history->slowest)
        origin = fmax(origin, call->at + call->seconds - profile->run.elapsed);
    }
  return started > 0 ? fmin(fmax(origin, first_interval), started + 1) : fmax(0, first_interval);
}

double sct_run_origin(const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  double origin = start_of_library(profile);
  /* The run that a report shows begins after MPI_Init, or after the last reset. */
  if (origin > 0) origin += fmax(0, run->elapsed - run->paused - sct_run_length(profile));
  SCT_EACH (path, profile->paths)
    SCT_EACH (history, path->history)
      SCT_EACH (call, history->slowest)
        if (call->at > 0) origin = fmin(origin, call->at);
  return origin;
}

double sct_run_length(const struct sct_profile *profile) {
  if (profile->run.whole_length > 0) return profile->run.whole_length;
  double length = sct_profile_program(profile) < 0
                      ? fmax(0, profile->run.elapsed - profile->run.reset - profile->run.paused)
                      : 0;
  SCT_EACH (path, profile->paths)
    if (path->time.count) length = fmax(length, path->time.max);
  return length;
}

bool sct_lacks_nesting(const struct sct_profile *profile) {
  double sum = 0;
  SCT_EACH (path, profile->paths) {
    if (path->depth) return false;
    if (!path->unstopped && path - profile->paths.at != sct_profile_program(profile))
      sum += path->time.sum;
  }
  return !profile->choices.nested &&
         sum / profile->run.ranks > (1 + SCT_NOTABLE) * sct_run_length(profile);
}
