/* Losses between the threads of a rank. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/efficiency.h"
#include "profile/rank_classes.h"

#include <math.h>

/* Seconds. Waking a team takes from a few microseconds to about this, in a virtual machine. */
static const double LONGEST_WAKE_UP = 200e-6;
/* Of that, a thread may spend this long on the run queue of a core that is free. */
static const double WAKING_A_CORE = 20e-6;

static const struct {
  enum sct_factor factor;
  enum sct_loss_cause cause;
  const char *meaning, *advice;
} openmp_losses[] = {
    {SCT_OPENMP_SERIAL, SCT_SERIAL_CODE, "the other threads idle outside parallel regions",
     "Put more of that code into parallel regions, or run more ranks with fewer threads."},
    {SCT_OPENMP_LOAD_BALANCE, SCT_THREAD_IMBALANCE, "threads wait for each other at barriers",
     "Try schedule(dynamic) or schedule(guided) on its loops, or cut the work finer."},
    {SCT_OPENMP_OVERHEAD, SCT_RUNTIME_OVERHEAD,
     "starting regions, critical sections and locks take that long",
     "Use fewer and longer parallel regions, and reductions in place of critical sections."},
};

/* Threads idle while the main one writes files, but that loss is named as file I/O. */
static void leave_out_io(const struct sct_evidence *evidence, double *serial) {
  SCT_EACH (loss, evidence->losses) {
    if (loss->cause != SCT_FILE_IO || loss->path < 0) continue;
    const struct sct_path *timer = &evidence->profile->paths.at[loss->path];
    if (timer->pop_inputs.cpus <= timer->time.count || timer->slowest_thread >= 0) continue;
    double idle = 1 - (double)timer->time.count / timer->pop_inputs.cpus;
    serial[loss->path] -= fmin(fmax(serial[loss->path], 0), idle * loss->seconds);
  }
}

/* No schedule helps a loop with a single iteration. */
static bool has_one_working_thread(const struct sct_profile *profile, int path) {
  const struct sct_path *timer = &profile->paths.at[path];
  const struct sct_pop_inputs *inputs = &timer->pop_inputs;
  return inputs->useful_sum < 1.05 * inputs->useful_max * timer->time.count &&
         sct_efficiency_of(profile, path).of[SCT_OPENMP_SERIAL] > 0.9;
}

static void diagnose_openmp(struct sct_evidence *evidence, size_t which) {
  const struct sct_profile *profile = evidence->profile;
  int whole = sct_main_path(profile);
  if (whole < 0 || !profile->paths.at[whole].pop_inputs.cpus) return;
  double *own = sct_alloc(profile->paths.count, sizeof *own);
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    if (timer->pop_inputs.cpus <= timer->time.count) continue;
    double lost =
        sct_efficiency_of(profile, path).lost[openmp_losses[which].factor] *
        fmin(1, (double)timer->pop_inputs.cpus / profile->paths.at[whole].pop_inputs.cpus);
    int around = sct_enclosing_path(profile, path, evidence->program);
    if (isnan(lost)) continue;
    own[path] += lost;
    if (around >= 0) own[around] -= lost;
  }
  if (openmp_losses[which].cause == SCT_SERIAL_CODE) leave_out_io(evidence, own);
  size_t first = sct_add_losses(evidence, openmp_losses[which].cause, own);
  for (size_t i = first; i < evidence->losses.count; i++) {
    struct sct_loss *loss = &evidence->losses.at[i];
    const struct sct_path *timer = &profile->paths.at[loss->path];
    if (loss->cause == SCT_THREAD_IMBALANCE && has_one_working_thread(profile, loss->path)) {
      sct_append(&loss->text, ": one thread does nearly all the work in parallel regions.");
      loss->advice = sct_copy("Cut that work into more iterations, blocks or chunks than there are "
                              "threads, or run more ranks with fewer threads.");
      continue;
    }
    sct_append(&loss->text, ": %s", openmp_losses[which].meaning);
    if (loss->cause == SCT_THREAD_IMBALANCE && timer->slowest_thread >= 0)
      sct_append(&loss->text, ", and thread %d is the slowest", timer->slowest_thread);
    sct_append(&loss->text, ".");
    loss->advice = sct_copy(openmp_losses[which].advice);
  }
  free(own);
}

/* Without interception, only the timers that each thread starts itself tell of the threads. */
static void diagnose_timed_threads(struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  double *own = sct_alloc(profile->paths.count, sizeof *own);
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *timer = &profile->paths.at[i];
    if (timer->pop_inputs.cpus || timer->slowest_thread < 0 || !timer->time.count) continue;
    double uneven = (timer->time.sum - timer->even_time) / timer->time.count;
    own[i] += uneven;
    if (timer->parent >= 0 && profile->paths.at[timer->parent].slowest_thread >= 0)
      own[timer->parent] -= uneven;
  }
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    if (!(own[path] >= evidence->least) || timer->unstopped) continue;
    struct sct_loss *loss = sct_add_loss(evidence, SCT_THREAD_IMBALANCE, path, own[path]);
    loss->most = timer->time.max;
    loss->mean = sct_balanced_time(timer);
    sct_append(&loss->text, ": thread %d takes %s against a mean of %s.", timer->slowest_thread,
               sct_duration(loss->most).text, sct_duration(loss->mean).text);
    loss->advice = sct_copy("Share that work more evenly among the threads. If the time is "
                            "waiting, sct run tells where.");
  }
  free(own);
}

/* Threads that spin while they wait use their cores all the time. */
static bool threads_sleep(const struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  struct sct_spread ran = sct_rank_metric(&profile->per_rank, SCT_CPU_TIME);
  if (evidence->program < 0 || !ran.count) return false;
  const struct sct_pop_inputs *inputs = &profile->paths.at[evidence->program].pop_inputs;
  double awake = (ran.sum + sct_rank_metric(&profile->per_rank, SCT_CORE_WAIT).sum) / inputs->cpus;
  return inputs->elapsed - awake >=
         0.25 * sct_efficiency_of(profile, evidence->program).lost[SCT_OPENMP_PARALLEL];
}

/* For each path, the regions that the mean rank opened in it or in a timer inside. To be freed. */
static double *count_regions(const struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  double *regions = sct_alloc(profile->paths.count, sizeof *regions);
  int *order = sct_inner_paths_first(evidence);
  for (size_t i = 0; i < profile->paths.count; i++) {
    SCT_EACH (detail, profile->paths.at[order[i]].details)
      if (detail->kind == SCT_OPENMP_REGION)
        regions[order[i]] += (double)detail->calls / detail->time.all.count;
    int around = sct_enclosing_path(profile, order[i], evidence->program);
    if (around >= 0) regions[around] += regions[order[i]];
  }
  free(order);
  return regions;
}

static bool is_lost_in_regions(const struct sct_loss *loss) {
  return loss->cause == SCT_THREAD_IMBALANCE || loss->cause == SCT_RUNTIME_OVERHEAD;
}

/* A late worker books overhead, and its teammates book the wait for it at the barrier. */
static void join_as_wake_up(struct sct_evidence *evidence, int path, double regions) {
  double seconds = 0;
  for (size_t i = evidence->losses.count; i-- > 0;) {
    if (evidence->losses.at[i].path != path || !is_lost_in_regions(&evidence->losses.at[i]))
      continue;
    seconds += evidence->losses.at[i].seconds;
    sct_drop_loss(evidence, i);
  }
  struct sct_loss *loss = sct_add_loss(evidence, SCT_RUNTIME_OVERHEAD, path, seconds);
  sct_retitle_loss(loss, "Waking threads");
  evidence->waking_cores += fmin(seconds, WAKING_A_CORE * regions);
  sct_append(&loss->text,
             ": they sleep between %s short parallel regions, and each begins with a wake-up.",
             sct_grouped(regions).text);
  loss->advice = sct_copy("Set OMP_WAIT_POLICY=active if each thread has a core of its own, or use "
                          "fewer and longer regions.");
}

/* With uneven work the busiest thread hardly waits. Waking up delays them all. */
static void suspect_wake_ups(struct sct_evidence *evidence) {
  if (!threads_sleep(evidence)) return;
  const struct sct_profile *profile = evidence->profile;
  double *regions = count_regions(evidence);
  for (size_t i = evidence->losses.count; i-- > 0;) {
    struct sct_loss *loss = &evidence->losses.at[i];
    if (i >= evidence->losses.count || !is_lost_in_regions(loss) ||
        loss->title != sct_cause_words[loss->cause].label)
      continue;
    const struct sct_pop_inputs *inputs = &profile->paths.at[loss->path].pop_inputs;
    struct sct_efficiency efficiency = sct_efficiency_of(profile, loss->path);
    double lost = efficiency.lost[SCT_OPENMP_LOAD_BALANCE] + efficiency.lost[SCT_OPENMP_OVERHEAD];
    if (!(inputs->outside_max - inputs->useful_max >= SCT_DOMINANT_SHARE * lost)) continue;
    if (lost <= LONGEST_WAKE_UP * regions[loss->path]) {
      join_as_wake_up(evidence, loss->path, regions[loss->path]);
    } else if (loss->cause == SCT_THREAD_IMBALANCE) {
      free(loss->advice);
      loss->advice = sct_copy("Even the busiest thread waits. Try OMP_WAIT_POLICY=active, in case "
                              "the time is wake-ups at many barriers, and else schedule(dynamic).");
    }
  }
  free(regions);
}

void sct_diagnose_threads(struct sct_evidence *evidence) {
  for (size_t i = 0; i < SCT_LENGTH(openmp_losses); i++) diagnose_openmp(evidence, i);
  suspect_wake_ups(evidence);
  diagnose_timed_threads(evidence);
}
