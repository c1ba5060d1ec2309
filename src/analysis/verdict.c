#include "analysis/verdict.h"

#include "analysis/efficiency.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const double notable = 0.02; /* of the run: smaller losses are not named */
static const double uneven = 1.1;   /* a timer's longest time over its balanced one */
static const double most = 0.6;     /* of a loss: a timer that holds this much is its place */

static const char *const losses[SCT_FACTORS] = {
    [SCT_LOAD_BALANCE] = "load imbalance",
    [SCT_COMMUNICATION] = "communication",
    [SCT_MPI_LOAD_BALANCE] = "load imbalance between ranks",
    [SCT_MPI_COMMUNICATION] = "MPI communication",
    [SCT_MPI_PARALLEL] = "MPI",
    [SCT_SERIALISATION] = "serialisation (ranks wait for each other in turn)",
    [SCT_TRANSFER] = "data transfer",
    [SCT_OPENMP_PARALLEL] = "OpenMP",
    [SCT_OPENMP_SERIAL] = "serial code (threads idle outside parallel regions)",
    [SCT_OPENMP_LOAD_BALANCE] = "load imbalance between threads",
    [SCT_OPENMP_OVERHEAD] = "OpenMP overhead (starting regions, critical sections)",
};

double sct_run_length(const struct sct_profile *profile) {
  double length = sct_profile_program(profile) < 0 ? fmax(0, profile->run.elapsed) : 0;
  SCT_EACH (path, profile->paths)
    if (path->time.count) length = fmax(length, path->time.max);
  return length;
}

/* Frees both. */
static char *join(char *first, char *second) {
  char *text = sct_format("%s%s", first, second);
  free(first);
  free(second);
  return text;
}

static bool is_program(const struct sct_path *path) {
  return strcmp(path->name, SCT_PROGRAM_TIMER) == 0;
}

/* With its parent or its context, if another timer has the same name. */
static char *name_of(const struct sct_profile *profile, const struct sct_path *timer) {
  SCT_EACH (other, profile->paths) {
    if (other == timer || other->name != timer->name || !other->time.count) continue;
    const char *context = profile->contexts.at[timer->context].name;
    if (other->context != timer->context)
      return sct_format("'%s' (context '%s')", timer->name, context);
    if (timer->parent >= 0 && !is_program(&profile->paths.at[timer->parent]))
      return sct_format("'%s' (under '%s')", timer->name, profile->paths.at[timer->parent].name);
  }
  return sct_format("'%s'", timer->name);
}

/* "thread 1 of rank 3 on node7", with as much of it as tells something. */
static char *place_of(const struct sct_profile *profile, const struct sct_path *timer, int rank,
                      int thread) {
  if (profile->run.ranks == 1) return sct_format("thread %d", thread < 0 ? 0 : thread);
  char *text =
      thread < 0 ? sct_format("rank %d", rank) : sct_format("thread %d of rank %d", thread, rank);
  bool host = profile->hosts.count > 1 && rank == timer->time.max_rank && timer->slowest_host;
  return host ? join(text, sct_format(" on %s", timer->slowest_host)) : text;
}

static char *hottest(const struct sct_profile *profile) {
  const struct sct_path *timer = NULL;
  bool has_own_timers = false;
  SCT_EACH (path, profile->paths) {
    if (!path->time.count) continue;
    has_own_timers |= !is_program(path);
    if (!timer || path->self > timer->self) timer = path;
  }
  double length = sct_run_length(profile);
  if (!timer) return sct_copy("No timer ran.");
  if (!has_own_timers || !(timer->self > 0))
    return sct_format("The run took %s.", sct_duration(length).text);
  double self = timer->self / timer->time.count;
  char *place = is_program(timer) ? sct_copy("code outside all timers") : name_of(profile, timer);
  return join(
      join(sct_copy("Most time goes to "), place),
      sct_format(": %s, %s of the run.", sct_duration(self).text, sct_percent(self / length).text));
}

static double excess_of(const struct sct_path *path) {
  double balanced = sct_balanced_time(path);
  return path->time.max > uneven * balanced ? path->time.max - balanced : 0;
}

/* Uneven work shows twice: in its own timer, and in the one where the others wait for it. The
 * work takes longer on average, since it includes what all have to do. NULL if all is even. */
static const struct sct_path *most_uneven(const struct sct_profile *profile) {
  double largest = 0;
  SCT_EACH (path, profile->paths) largest = fmax(largest, excess_of(path));
  if (!(largest > notable * sct_run_length(profile))) return NULL;
  bool *explained = sct_alloc(profile->paths.count, sizeof *explained);
  const struct sct_path *found = NULL;
  for (size_t i = profile->paths.count; i-- > 0;) {
    const struct sct_path *path = &profile->paths.at[i];
    bool holds = excess_of(path) >= most * largest;
    if (path->parent >= 0) explained[path->parent] |= holds || explained[i];
    if (holds && !explained[i] && (!found || sct_balanced_time(path) >= sct_balanced_time(found)))
      found = path;
  }
  free(explained);
  return found;
}

static char *imbalance(const struct sct_profile *profile, const struct sct_path *timer) {
  char *name = name_of(profile, timer);
  char *place = place_of(profile, timer, timer->time.max_rank, timer->slowest_thread);
  char *text =
      sct_format(" The largest imbalance is in %s: %s takes %s against a mean of %s, so up to %s "
                 "(%s of the run) is at stake.",
                 name, place, sct_duration(timer->time.max).text,
                 sct_duration(sct_balanced_time(timer)).text, sct_duration(excess_of(timer)).text,
                 sct_percent(excess_of(timer) / sct_run_length(profile)).text);
  free(name);
  free(place);
  return text;
}

static bool is_between_ranks(enum sct_factor factor) {
  return factor == SCT_LOAD_BALANCE || factor == SCT_MPI_LOAD_BALANCE;
}

/* What a timer loses to `factor`, in seconds of the average CPU of `whole`. */
static double part_of_loss(const struct sct_profile *profile, const struct sct_path *timer,
                           const struct sct_path *whole, enum sct_factor factor) {
  const struct sct_usage *usage = &timer->usage;
  struct sct_efficiency efficiency = sct_efficiency_of(profile, (int)(timer - profile->paths.at));
  double lost = efficiency.lost[factor] * usage->cpus;
  /* Work that only the busiest rank and its like do is imbalance to the ranks that skip it. */
  if (is_between_ranks(factor) && timer->time.count < whole->time.count &&
      usage->busiest_rank == whole->usage.busiest_rank && !isnan(usage->outside_max))
    lost += (whole->usage.cpus - usage->cpus) * usage->outside_max;
  return lost / whole->usage.cpus;
}

/* The shortest timer within `whole` that holds most of the loss. */
static const struct sct_path *place_of_loss(const struct sct_profile *profile, int index,
                                            enum sct_factor factor, double lost) {
  const struct sct_path *whole = &profile->paths.at[index], *found = whole;
  bool *within = sct_alloc(profile->paths.count, sizeof *within);
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[i];
    within[i] = path == whole || is_program(whole) || (path->parent >= 0 && within[path->parent]);
    if (within[i] && path->usage.elapsed <= found->usage.elapsed &&
        part_of_loss(profile, path, whole, factor) >= most * lost)
      found = path;
  }
  free(within);
  return found;
}

/* A sentence on who or what is behind the loss, if that is known. */
static char *culprit(const struct sct_profile *profile, const struct sct_path *timer,
                     enum sct_factor factor) {
  char *place = NULL;
  if (is_between_ranks(factor) && !isnan(timer->usage.outside_max))
    place = place_of(profile, timer, timer->usage.busiest_rank, SCT_SERIAL_PHASE);
  else if (factor == SCT_OPENMP_LOAD_BALANCE && timer->slowest_thread >= 0)
    place = place_of(profile, timer, timer->time.max_rank, timer->slowest_thread);
  if (place) return join(join(sct_copy(" The slowest is "), place), sct_copy("."));
  if (is_between_ranks(factor) || factor >= SCT_OPENMP_PARALLEL) return sct_copy("");
  const struct sct_operation *longest = NULL;
  SCT_EACH (operation, timer->operations)
    if (!longest || operation->time.sum > longest->time.sum) longest = operation;
  /* Operations belong to the innermost timer, so these may be a small part of the loss. */
  double lost = part_of_loss(profile, timer, timer, factor) * timer->time.count;
  if (!longest || longest->time.sum < most * lost) return sct_copy("");
  return sct_format(" Most of the time is in %s.", longest->name);
}

static char *largest_loss(const struct sct_profile *profile, int whole, enum sct_factor factor,
                          double lost) {
  const struct sct_path *timer = place_of_loss(profile, whole, factor, lost);
  char *text = sct_format(" The largest loss is %s", losses[factor]);
  if (!is_program(timer))
    text = join(join(text, sct_copy(timer == &profile->paths.at[whole] ? " in " : ", mostly in ")),
                name_of(profile, timer));
  text = join(text, sct_format(": %s at stake, %s of the run.", sct_duration(lost).text,
                               sct_percent(lost / sct_run_length(profile)).text));
  return join(text, culprit(profile, timer, factor));
}

char *sct_verdict(const struct sct_profile *profile) {
  int whole = sct_main_path(profile);
  if (whole >= 0 && profile->paths.at[whole].usage.cpus > 1) {
    struct sct_efficiency efficiency = sct_efficiency_of(profile, whole);
    enum sct_factor factor = sct_largest_loss(profile, &efficiency);
    if (factor != SCT_FACTORS && !isnan(efficiency.of[SCT_PARALLEL])) {
      char *text =
          sct_format("Parallel efficiency is %s.", sct_percent(efficiency.of[SCT_PARALLEL]).text);
      if (efficiency.lost[factor] > notable * sct_run_length(profile))
        return join(text, largest_loss(profile, whole, factor, efficiency.lost[factor]));
      return join(join(text, sct_format(" No loss exceeds %.0f%% of the run. ", 100 * notable)),
                  hottest(profile));
    }
  }
  const struct sct_path *timer = most_uneven(profile);
  return timer ? join(hottest(profile), imbalance(profile, timer)) : hottest(profile);
}
