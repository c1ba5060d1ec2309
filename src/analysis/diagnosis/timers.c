/* Losses that lie within a rank: file I/O, OpenMP, and the cost of measuring. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/efficiency.h"
#include "profile/rank_classes.h"

#include <math.h>

/* Of a timer's time: below it, measuring does not mislead. */
static const double LARGE_PART = 0.1;

static void say_bytes(char **text, const sct_values *values) {
  double read = sct_amount_or(values, SCT_BYTES_READ, 0),
         written = sct_amount_or(values, SCT_BYTES_WRITTEN, 0);
  double time = sct_io_duration(values);
  if (time < (1 - SCT_MOST_OF) * sct_amount_or(values, SCT_IO_DELAY, 0)) {
    sct_append(text, ", in which it waits for other threads that read or write");
    return;
  }
  if (!(read + written > 0)) {
    sct_append(text, ", in calls that move no data, such as open, close and fsync");
    return;
  }
  sct_append(text, ": %s %s", sct_quantity(read + written, "B").text,
             !written ? "read"
             : !read  ? "written"
                      : "read and written");
  if (time > 0)
    sct_append(text, " at %s a rank", sct_quantity((read + written) / time, "B/s").text);
}

static void explain_io(struct sct_loss *loss, const struct sct_profile *profile,
                       const struct sct_group *group) {
  const struct sct_spread *io = &group->parts[loss->path].io;
  say_bytes(&loss->text, &profile->paths.at[loss->path].values);
  bool few = io->count && io->sum < io->max * group->sum.time.count / 1.5;
  if (few) {
    sct_set_add(&loss->ranks, io->max_rank, io->max_rank);
    sct_append(&loss->text, ", longest on ");
    sct_say_ranks(&loss->text, profile, &loss->ranks);
  }
  sct_append(&loss->text, ".");
  loss->advice = sct_copy(
      few ? "The other ranks wait for it: let all ranks do the I/O, or leave it to a server rank."
          : "Read and write less often and in larger pieces, or use a faster file system.");
}

static void diagnose_io(struct sct_evidence *evidence, const struct sct_group *group) {
  size_t count = evidence->profile->paths.count;
  double *own = sct_alloc(count, sizeof *own), weight = sct_group_weight(evidence, group);
  for (size_t i = 0; i < count; i++) own[i] = group->parts[i].io.max * weight;
  for (size_t i = sct_add_losses(evidence, SCT_FILE_IO, own); i < evidence->losses.count; i++)
    explain_io(&evidence->losses.at[i], evidence->profile, group);
  free(own);
}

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

static void diagnose_openmp(struct sct_evidence *evidence, size_t which) {
  const struct sct_profile *profile = evidence->profile;
  int whole = sct_main_path(profile);
  if (whole < 0 || !profile->paths.at[whole].usage.cpus) return;
  double *own = sct_alloc(profile->paths.count, sizeof *own);
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    if (timer->usage.cpus <= timer->time.count) continue;
    double lost = sct_efficiency_of(profile, path).lost[openmp_losses[which].factor] *
                  fmin(1, (double)timer->usage.cpus / profile->paths.at[whole].usage.cpus);
    int around = sct_enclosing_path(profile, path, evidence->program);
    if (isnan(lost)) continue;
    own[path] += lost;
    if (around >= 0) own[around] -= lost;
  }
  size_t first = sct_add_losses(evidence, openmp_losses[which].cause, own);
  for (size_t i = first; i < evidence->losses.count; i++) {
    struct sct_loss *loss = &evidence->losses.at[i];
    const struct sct_path *timer = &profile->paths.at[loss->path];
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
    if (timer->usage.cpus || timer->slowest_thread < 0 || !timer->time.count) continue;
    double uneven = (timer->time.sum - timer->even_time) / timer->time.count;
    own[i] += uneven;
    if (timer->parent >= 0 && profile->paths.at[timer->parent].slowest_thread >= 0)
      own[timer->parent] -= uneven;
  }
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    if (!(own[path] >= evidence->least) || timer->unstopped) continue;
    struct sct_loss *loss = sct_add_loss(evidence, SCT_THREAD_IMBALANCE, path, own[path]);
    sct_append(&loss->text, ": thread %d takes %s against a mean of %s.", timer->slowest_thread,
               sct_duration(timer->time.max).text, sct_duration(sct_balanced_time(timer)).text);
    loss->advice = sct_copy("Share that work more evenly among the threads. If the time is "
                            "waiting, sct run tells where.");
  }
  free(own);
}

static bool reads_events(const struct sct_profile *profile) {
  SCT_EACH (metric, profile->metrics)
    if (metric->origin == SCT_FROM_EVENT) return true;
  return false;
}

static void diagnose_measurement(struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  double *cost = sct_alloc(profile->paths.count, sizeof *cost);
  int *most_called = sct_alloc(profile->paths.count, sizeof *most_called);
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    if (!timer->time.count) continue;
    /* Threads pay for their pairs side by side. */
    double threads = timer->slowest_thread >= 0 && timer->even_time > 0
                         ? fmax(1, timer->thread_time / timer->even_time)
                         : 1;
    int payer = timer->parent >= 0 ? timer->parent : path;
    if (!cost[payer] || timer->calls > profile->paths.at[most_called[payer]].calls)
      most_called[payer] = path;
    cost[payer] += profile->run.pair_cost * (double)timer->calls / timer->time.count / threads;
  }
  for (int path = 0; path < (int)profile->paths.count; path++) {
    if (cost[path] < evidence->least || cost[path] < LARGE_PART * profile->paths.at[path].time.max)
      continue;
    const struct sct_path *inner = &profile->paths.at[most_called[path]];
    struct sct_loss *loss =
        sct_add_loss(evidence, SCT_MEASUREMENT, path, fmin(cost[path], evidence->length));
    sct_append(&loss->text, ": ");
    sct_say_timer(&loss->text, profile, most_called[path]);
    sct_append(&loss->text, " is timed %s times, at %s each.",
               sct_grouped((double)inner->calls / inner->time.count).text,
               sct_duration(profile->run.pair_cost).text);
    loss->advice =
        sct_format("Move that timer out of its loop%s.",
                   reads_events(profile) ? ", or read events less often with SCT_EVENT_EVERY" : "");
  }
  free(most_called);
  free(cost);
}

void sct_diagnose_timers(struct sct_evidence *evidence) {
  SCT_EACH (group, evidence->groups) diagnose_io(evidence, group);
  for (size_t i = 0; i < SCT_LENGTH(openmp_losses); i++) diagnose_openmp(evidence, i);
  diagnose_timed_threads(evidence);
  diagnose_measurement(evidence);
}
