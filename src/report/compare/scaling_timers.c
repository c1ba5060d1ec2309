/* Which timer a scaling study is of, and which timers limit it. */
#include "profile/select.h"
#include "report/compare/scaling.h"

#include <math.h>
#include <string.h>

/* The first run that lacks the timer, or -1. */
static int run_without(const struct sct_match *match, int timer) {
  for (size_t run = 0; run < match->runs; run++)
    if (match->readings[run][timer].path < 0) return (int)run;
  return -1;
}

static char *choose_whole_run(const struct sct_match *match, const struct sct_named_run *runs,
                              int *timer) {
  double longest = -1;
  *timer = -1;
  for (int i = 0; i < (int)match->timers.paths.count; i++) {
    if (run_without(match, i) >= 0) continue;
    double time = sct_is_program(&match->timers.paths.at[i]) ? INFINITY : 0;
    for (size_t run = 0; run < match->runs; run++) time += match->readings[run][i].time;
    if (time > longest) longest = time, *timer = i;
  }
  /* A timer that covers under half of a run stands for it only for the sake of its efficiencies. */
  bool timed = true, covered = *timer >= 0, observed = *timer >= 0;
  for (size_t run = 0; run < match->runs; run++) {
    const struct sct_profile *profile = runs[run].profile;
    timed &= profile->run.elapsed > 0;
    if (*timer < 0) continue;
    const struct sct_timer_in_run *reading = &match->readings[run][*timer];
    covered &= reading->time >= profile->run.elapsed / 2;
    observed &= profile->paths.at[reading->path].pop_inputs.cpus > 0;
  }
  if (timed && !covered && !observed) *timer = -1;
  return *timer >= 0 || timed ? NULL : sct_copy("the runs have no timer in common");
}

/* 3 for a path in the default context, 2 for one in another, 1 for a name alone, else 0. */
static int fitness(const struct sct_profile *timers, int timer, const char *name) {
  if (sct_is_path_of(timers, timer, name)) return timers->paths.at[timer].context ? 2 : 3;
  return strcmp(timers->paths.at[timer].name, name) == 0;
}

static char *choose_named(const struct sct_match *match, const struct sct_named_run *runs,
                          const char *name, int *timer) {
  int best = 0, rival = -1;
  for (int i = 0; i < (int)match->timers.paths.count; i++) {
    int fit = fitness(&match->timers, i, name);
    if (fit && fit == best) rival = i;
    if (fit > best) best = fit, *timer = i, rival = -1;
  }
  if (!best) return sct_format("no run has a timer '%s'; 'sct report' lists the timers", name);
  if (rival >= 0) {
    char *one = sct_path_label(&match->timers, *timer, SCT_MAX_DEPTH + 1),
         *other = sct_path_label(&match->timers, rival, SCT_MAX_DEPTH + 1);
    char *error = sct_format("several timers are named '%s'; give a path, such as '%s' or '%s'",
                             name, one, other);
    free(one);
    free(other);
    return error;
  }
  int lacking = run_without(match, *timer);
  return lacking < 0 ? NULL
                     : sct_format("%s: the timer '%s' did not run", runs[lacking].file, name);
}

char *sct_scaling_timer(const struct sct_match *match, const struct sct_named_run *runs,
                        const char *name, int *timer) {
  return name ? choose_named(match, runs, name, timer) : choose_whole_run(match, runs, timer);
}

/* The part of a timer's time that was not useful; NAN if unknown. */
static double waiting_part(const struct sct_path *path) {
  const struct sct_pop_inputs *inputs = &path->pop_inputs;
  double times = 1 - sct_work_time(inputs) / inputs->cpus / sct_spread_mean(&path->time);
  return inputs->cpus && isfinite(times + inputs->useful_max) ? fmax(times, 0) : NAN;
}

/* What a timer without children adds to the run, in a profile that has no parts. */
static double cost_of_leaf(const struct sct_path *path) {
  double waiting = waiting_part(path);
  if (isnan(waiting)) return path->time.max;
  return fmin(path->time.max, path->pop_inputs.useful_max + waiting * path->time.min);
}

/* What a timer, without its children, adds to the run. A rank that waits for a slower one adds
 * nothing by that, so where waiting is known, it counts only as far as every rank shares it. */
static double own_cost(const struct sct_path *path, bool leaf) {
  double busy = 0, waiting = NAN;
  SCT_EACH (times, path->class_times) {
    if (!times->time.count) continue;
    busy = fmax(busy, times->work.all.max + times->io.max);
    waiting = fmin(waiting, times->wait.min);
  }
  if (!isnan(waiting)) return fmin(busy + waiting, path->time.max);
  if (leaf) return cost_of_leaf(path);
  double own = path->self / path->time.count;
  SCT_EACH (operation, path->operations)
    own -= operation->time.sum / path->time.count -
           (operation->time.count < path->time.count ? 0 : operation->time.min);
  return fmax(own, 0);
}

/* That of each of match->timers, to be freed. */
static double *own_costs(const struct sct_match *match, const struct sct_profile *profile,
                         size_t run) {
  double *own = sct_alloc(match->timers.paths.count, sizeof *own);
  bool *parents = sct_alloc(profile->paths.count, sizeof *parents);
  SCT_EACH (path, profile->paths)
    if (path->parent >= 0) parents[path->parent] = true;
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[i];
    int key = match->keys[run][i], longest = match->readings[run][key].path;
    if (path->time.count && path->context == profile->paths.at[longest].context)
      own[key] += own_cost(path, !parents[i]);
  }
  free(parents);
  return own;
}

static int order_limits(const void *left, const void *right) {
  const struct sct_scaling_limit *a = left, *b = right;
  return a->lost != b->lost ? SCT_ORDER(b->lost, a->lost) : strcmp(a->path->name, b->path->name);
}

bool sct_is_studied(const struct sct_scaling *scaling, int timer) {
  while (timer >= 0 && timer != scaling->timer)
    timer = scaling->join.match.timers.paths.at[timer].parent;
  return timer == scaling->timer;
}

void sct_scaling_limits(struct sct_scaling *scaling) {
  const double negligible = 0.0005; /* of the run: it would print as 0.0% */
  const struct sct_match *match = &scaling->join.match;
  const struct sct_scaling_run *first = scaling->runs.at, *last = first + match->runs - 1;
  double *before = own_costs(match, first->profile, first->joined),
         *after = own_costs(match, last->profile, last->joined);
  for (int i = 0; i < (int)match->timers.paths.count; i++) {
    int path = match->readings[last->joined][i].path;
    double lost = after[i] - before[i] / (scaling->weak ? 1 : last->ideal_speedup);
    if (path >= 0 && lost > negligible * last->time && sct_is_studied(scaling, i))
      *SCT_PUSH(scaling->limits) =
          (struct sct_scaling_limit){i, &last->profile->paths.at[path], before[i], after[i], lost};
  }
  SCT_SORT(scaling->limits, order_limits);
  free(after);
  free(before);
}
