#include "analysis/efficiency/figures.h"

#include <math.h>

/* Of a timer's time. Below it, the order of the ranks' useful times is noise. */
static const double LEAST_USEFUL = 0.1;

static void judge_balance(struct sct_figures *figures, const struct sct_path *path) {
  const struct sct_usage *usage = &path->usage;
  double useful = usage->cpus ? sct_usage_work(usage) / usage->cpus : NAN;
  /* Threads that idle beside serial code are another loss than imbalance. */
  double with_idle = useful + (usage->cpus ? fmax(0, usage->idle) / usage->cpus : 0);
  figures->waiting = with_idle < figures->mean / 2;
  figures->by_useful_time = useful > 0 && usage->useful_max >= LEAST_USEFUL * path->time.max;
  figures->longest = figures->by_useful_time ? usage->useful_max : path->time.max;
  figures->balanced =
      figures->by_useful_time ? fmin(with_idle, usage->useful_max) : sct_balanced_time(path);
  figures->slowest_rank = figures->by_useful_time ? usage->busiest_rank : path->time.max_rank;
  bool longest_too = figures->slowest_rank == path->time.max_rank;
  figures->slowest_thread = longest_too ? path->slowest_thread : SCT_SERIAL_PHASE;
  figures->slowest_host = longest_too ? path->slowest_host : path->busiest_host;
  bool shared = path->time.count > 1 || path->slowest_thread >= 0 ||
                (figures->by_useful_time && usage->cpus > 1);
  figures->imbalance =
      shared && figures->balanced > 0 ? fmax(0, figures->longest / figures->balanced - 1) : NAN;
}

struct sct_figures sct_figures_of(const struct sct_profile *profile, const struct sct_path *path,
                                  double length) {
  double ranks = path->time.count ? (double)path->time.count : NAN, calls = (double)path->calls;
  struct sct_figures figures = {
      .share = path->time.count ? path->time.max / length : NAN,
      .mean = path->time.sum / ranks,
      .self = path->self / ranks,
      .calls = calls / ranks,
      .per_call = calls > 0 ? path->time.sum / calls : NAN,
      .distorted = fmax(path->thread_time, path->time.sum) < sct_distortion_limit(profile) * calls,
      .efficiency = sct_efficiency_of(profile, (int)(path - profile->paths.at))};
  judge_balance(&figures, path);
  return figures;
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
