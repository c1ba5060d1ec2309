#include "analysis/diagnosis/verdict.h"

#include "analysis/efficiency/efficiency.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const double uneven = 1.1; /* a timer's longest time over its balanced one */
static const double brief = 0.02; /* of the longest wait: a rank that waits less is awaited */
static const double most = 0.6;   /* of a loss: a timer that holds this much is its place */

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

static bool is_program(const struct sct_path *path) {
  return strcmp(path->name, SCT_PROGRAM_TIMER) == 0;
}

/* With its parent or its context, if another timer has the same name. */
static void say_timer(char **text, const struct sct_profile *profile,
                      const struct sct_path *timer) {
  bool in_context = false, elsewhere = false;
  SCT_EACH (other, profile->paths)
    if (other != timer && other->name == timer->name && other->time.count)
      *(other->context == timer->context ? &in_context : &elsewhere) = true;
  sct_append(text, "'%s'", timer->name);
  if (in_context && timer->parent >= 0)
    sct_append(text, " (under '%s')", profile->paths.at[timer->parent].name);
  else if (elsewhere)
    sct_append(text, " (context '%s')", profile->contexts.at[timer->context].name);
}

/* "thread 1 of rank 3 on node7", or as much of it as tells something. */
static void say_who(char **text, const struct sct_profile *profile, const struct sct_path *timer,
                    int rank, int thread) {
  if (profile->run.ranks == 1) {
    sct_append(text, "thread %d", thread < 0 ? 0 : thread);
    return;
  }
  if (thread >= 0) sct_append(text, "thread %d of ", thread);
  sct_append(text, "rank %d", rank);
  if (profile->hosts.count != 1 && rank == timer->time.max_rank && timer->slowest_host)
    sct_append(text, " on %s", timer->slowest_host);
}

static void say_hottest(char **text, const struct sct_profile *profile) {
  const struct sct_path *timer = NULL;
  bool has_own_timers = false;
  SCT_EACH (path, profile->paths) {
    if (!path->time.count || path->unstopped) continue;
    has_own_timers |= !is_program(path);
    if (!timer || path->self > timer->self) timer = path;
  }
  double length = sct_run_length(profile);
  if (!profile->paths.count) {
    sct_append(text, "No timer ran.");
  } else if (!timer || !has_own_timers || !(timer->self > 0)) {
    sct_append(text, "The run took %s.", sct_duration(length).text);
  } else {
    double self = timer->self / timer->time.count;
    sct_append(text, "%s",
               is_program(timer)            ? "The most time is spent outside all timers"
               : sct_lacks_nesting(profile) ? "The longest timer is "
                                            : "The most time is spent in ");
    if (!is_program(timer)) say_timer(text, profile, timer);
    if (!is_program(timer) && self < 0.99 * sct_spread_mean(&timer->time))
      sct_append(text, ", outside its children");
    sct_append(text, ": %s%s, %s of the run.", sct_duration(self).text,
               timer->time.count > 1 ? " per rank" : "", sct_percent(self / length).text);
  }
}

/* What an even sharing of its work would save a timer; 0 if that is under a tenth. */
static double uneven_time(const struct sct_path *path) {
  double balanced = sct_balanced_time(path);
  return !path->unstopped && path->time.max > uneven * balanced ? path->time.max - balanced : 0;
}

/* Uneven work shows twice: in its own timer, and in the one where the others wait for it. The
 * work takes longer, since it includes what all have to do. NULL if all is even. */
static const struct sct_path *most_uneven(const struct sct_profile *profile) {
  double largest = 0;
  SCT_EACH (path, profile->paths) largest = fmax(largest, uneven_time(path));
  if (!(largest > SCT_NOTABLE * sct_run_length(profile))) return NULL;
  bool *explained = sct_alloc(profile->paths.count, sizeof *explained);
  const struct sct_path *found = NULL;
  for (size_t i = profile->paths.count; i-- > 0;) {
    const struct sct_path *path = &profile->paths.at[i];
    bool holds = uneven_time(path) >= most * largest;
    if (path->parent >= 0) explained[path->parent] |= holds || explained[i];
    if (holds && !explained[i] && (!found || path->time.max >= found->time.max)) found = path;
  }
  free(explained);
  return found;
}

static void say_imbalance(char **text, const struct sct_profile *profile) {
  const struct sct_path *timer = most_uneven(profile);
  if (!timer) return;
  sct_append(text, " The largest imbalance is in ");
  say_timer(text, profile, timer);
  sct_append(text, ": ");
  say_who(text, profile, timer, timer->time.max_rank, timer->slowest_thread);
  sct_append(text, " takes %s against a mean of %s, so up to %s is at stake.",
             sct_duration(timer->time.max).text, sct_duration(sct_balanced_time(timer)).text,
             sct_duration(uneven_time(timer)).text);
  if (timer->time.min < brief * timer->time.max)
    sct_append(text, " If that time is waiting, look at rank %d, which hardly waits.",
               timer->time.min_rank);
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
    if (within[i] && !path->unstopped && path->usage.elapsed <= found->usage.elapsed &&
        part_of_loss(profile, path, whole, factor) >= most * lost)
      found = path;
  }
  free(within);
  return found;
}

static void say_operation(char **text, const struct sct_profile *profile,
                          const struct sct_path *timer, enum sct_factor factor) {
  const struct sct_operation *longest = NULL;
  SCT_EACH (operation, timer->operations)
    if (!longest || operation->time.sum > longest->time.sum) longest = operation;
  /* Operations belong to the innermost timer, so these may be a small part of the loss. */
  double lost = part_of_loss(profile, timer, timer, factor) * timer->time.count;
  if (longest && longest->time.sum >= most * lost)
    sct_append(text, " The longest operation there is %s.", longest->name);
}

static void say_loss(char **text, const struct sct_profile *profile, int whole,
                     enum sct_factor factor, double lost) {
  const struct sct_path *timer = place_of_loss(profile, whole, factor, lost);
  sct_append(text, "The largest loss is %s", losses[factor]);
  if (timer != &profile->paths.at[whole]) {
    sct_append(text, ", mostly in ");
    say_timer(text, profile, timer);
  }
  sct_append(text, ": %s at stake, %s of the run.", sct_duration(lost).text,
             sct_percent(lost / sct_run_length(profile)).text);
  bool rank = is_between_ranks(factor) && !isnan(timer->usage.outside_max);
  bool thread = factor == SCT_OPENMP_LOAD_BALANCE && timer->slowest_thread >= 0;
  if (rank || thread) {
    sct_append(text, " The slowest is ");
    say_who(text, profile, timer, rank ? timer->usage.busiest_rank : timer->time.max_rank,
            rank ? SCT_SERIAL_PHASE : timer->slowest_thread);
    sct_append(text, ".");
  } else if (!is_between_ranks(factor) && factor < SCT_OPENMP_PARALLEL) {
    say_operation(text, profile, timer, factor);
  }
}

/* False if the run has no efficiencies to speak of. */
static bool say_efficiency(char **text, const struct sct_profile *profile) {
  int whole = sct_main_path(profile);
  if (whole < 0 || profile->paths.at[whole].usage.cpus < 2) return false;
  struct sct_efficiency efficiency = sct_efficiency_of(profile, whole);
  enum sct_factor leaves[SCT_FACTORS];
  size_t count = sct_leaf_factors(profile, &efficiency, leaves);
  if (!count || isnan(efficiency.of[SCT_PARALLEL])) return false;
  enum sct_factor worst = leaves[0];
  for (size_t i = 1; i < count; i++)
    if (efficiency.lost[leaves[i]] > efficiency.lost[worst]) worst = leaves[i];
  sct_append(text, "Parallel efficiency");
  if (whole != sct_profile_program(profile)) {
    sct_append(text, " in ");
    say_timer(text, profile, &profile->paths.at[whole]);
  }
  sct_append(text, " is %s. ", sct_percent(efficiency.of[SCT_PARALLEL]).text);
  if (efficiency.lost[worst] > SCT_NOTABLE * sct_run_length(profile)) {
    say_loss(text, profile, whole, worst, efficiency.lost[worst]);
  } else {
    sct_append(text, "No loss exceeds %.0f%% of the run. ", 100 * SCT_NOTABLE);
    say_hottest(text, profile);
  }
  return true;
}

char *sct_verdict(const struct sct_profile *profile) {
  char *text = sct_copy("");
  if (say_efficiency(&text, profile)) return text;
  say_hottest(&text, profile);
  say_imbalance(&text, profile);
  return text;
}
