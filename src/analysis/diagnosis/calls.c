/* Losses that show in a timer's history: a warm-up, a few slow calls, or a drift. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/trend.h"

#include <math.h>

/* A timer whose calls are not steady. */
struct anomaly {
  int path;
  struct sct_trend trend;
  double seconds;    /* that it loses */
  double wait;       /* the mean rank's time in MPI, in this timer */
  double slow_calls; /* of all ranks */
  int slow_steps;    /* calls of one number on several ranks count as one */
  bool in_own_work;  /* some ranks have that much more of it than others */
};
typedef SCT_ARRAY(struct anomaly) anomalies;

/* A history lists only its few slowest calls, and these may all be one step on several ranks. If
 * the histogram holds more slow steps than that list, its less exact times are taken. */
static void count_slow_calls(const struct sct_path *path, struct anomaly *found) {
  const struct sct_history *history = path->history.at;
  const struct sct_trend *trend = &found->trend;
  double least = trend->least_slow - trend->usual, in_histogram = 0;
  double planned_up_to = 1.25 * (trend->outlier.seconds - trend->usual - trend->excess);
  found->slow_steps = trend->slow_calls;
  SCT_EACH (bucket, history->buckets) {
    double excess =
        sqrt(sct_bucket_start(bucket->index) * sct_bucket_start(bucket->index + 1)) - trend->usual;
    /* Calls that are long by plan may lie below the outlier, or above it. */
    if (excess < fmax(SCT_DOMINANT_SHARE * least, planned_up_to) ||
        bucket->index > sct_bucket_of(trend->outlier.seconds) + SCT_BUCKETS_PER_OCTAVE / 4)
      continue;
    found->slow_calls += bucket->calls;
    in_histogram += bucket->calls * excess;
  }
  double steps = fmin(round(found->slow_calls / path->time.count), SCT_SLOWEST_CALLS);
  found->seconds = steps > found->slow_steps ? in_histogram / path->time.count : trend->slow_excess;
  if (steps > found->slow_steps) found->slow_steps = (int)steps;
}

static void weigh(const struct sct_path *path, struct anomaly *found) {
  found->seconds = found->trend.excess;
  if (found->trend.shape == SCT_STEADY || found->trend.shape == SCT_DRIFT) return;
  count_slow_calls(path, found);
  /* Many slow calls are a pattern and no accident: ranks that are slow in turn, or steps with
   * output. */
  if (found->slow_steps >= SCT_SLOWEST_CALLS - 1 ||
      (found->slow_steps > 1 && 4.0 * found->slow_steps * path->time.count > (double)path->calls))
    found->seconds = 0;
}

/* A timer that runs in only some of its parent's calls, one after the other, is a set-up that goes
 * through a list. Its calls differ as the items do. */
static bool runs_throughout(const struct sct_profile *profile, const struct sct_path *path) {
  const struct sct_history *own = path->history.at,
                           *around = path->parent < 0
                                         ? NULL
                                         : sct_history_in(&profile->paths.at[path->parent].history);
  if (!around) return true;
  double begin = INFINITY, end = 0, meanwhile = 0, all = 0;
  SCT_EACH (interval, own->series) {
    double start = own->start + own->interval * (double)(interval - own->series.at);
    if (interval->time > 0) begin = fmin(begin, start), end = start + own->interval;
  }
  SCT_EACH (interval, around->series) {
    double start = around->start + around->interval * (double)(interval - around->series.at);
    all += interval->calls;
    if (start < end && start + around->interval > begin) meanwhile += interval->calls;
  }
  return all < SCT_SLOWEST_CALLS * path->time.count || meanwhile >= all / 2;
}

static double longest_own_work(const struct sct_path *path) {
  double most = path->class_times.count ? 0 : path->self / path->time.count;
  SCT_EACH (times, path->class_times) most = fmax(most, times->work.all.max);
  return most;
}

static double range_of_own_work(const struct sct_path *path) {
  struct sct_spread work = {0};
  SCT_EACH (times, path->class_times) sct_spread_add(&work, &times->work.all);
  return work.max - work.min;
}

static anomalies find(const struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  anomalies found = {0};
  int *order = sct_inner_paths_first(evidence);
  /* What the timers inside each one can account for. */
  double *inside = sct_alloc(profile->paths.count, sizeof *inside);
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[order[i]];
    if (!path->time.count || path->unstopped) continue;
    struct anomaly own = {.path = order[i], .trend = sct_trend_of(profile, path)};
    weigh(path, &own);
    if (own.trend.shape == SCT_DRIFT && !runs_throughout(profile, path)) own.seconds = 0;
    own.wait = sct_amount_or(&path->values, SCT_MPI_TIME, 0) / path->time.count;
    own.in_own_work =
        own.trend.shape != SCT_DRIFT && range_of_own_work(path) >= SCT_DOMINANT_SHARE * own.seconds;
    /* A timer inside may show the same slow call only because the other ranks wait there. */
    bool waits_inside =
        own.in_own_work && own.wait * path->time.count >= SCT_DOMINANT_SHARE * own.seconds;
    if (own.seconds >= evidence->least &&
        (inside[own.path] < SCT_DOMINANT_SHARE * own.seconds || waits_inside) &&
        longest_own_work(path) >= SCT_DOMINANT_SHARE * own.seconds)
      *SCT_PUSH(found) = own;
    if (path->parent < 0) continue;
    const struct sct_path *parent = &profile->paths.at[path->parent];
    bool rare =
        2 * (double)path->calls * parent->time.count < (double)parent->calls * path->time.count;
    inside[path->parent] = fmax(
        inside[path->parent], fmax(fmax(inside[own.path], own.seconds), rare ? path->time.max : 0));
  }
  free(inside);
  free(order);
  return found;
}

/* One slow call shows again in the timer where the other ranks wait for it, at the same time. */
static bool echoes(const struct anomaly *own, const struct anomaly *other) {
  const struct sct_call *a = &own->trend.outlier, *b = &other->trend.outlier;
  if (own == other || own->trend.shape == SCT_DRIFT || other->trend.shape == SCT_DRIFT)
    return false;
  double shared = fmin(a->at + a->seconds, b->at + b->seconds) - fmax(a->at, b->at);
  if (shared < SCT_DOMINANT_SHARE * own->trend.excess) return false;
  if (own->in_own_work != other->in_own_work) return other->in_own_work;
  if (own->wait != other->wait) return own->wait > other->wait;
  return a->rank != b->rank ? own->trend.usual < other->trend.usual
                            : own->trend.usual > other->trend.usual;
}

/* If the others wait inside the same timer, their calls are as long, and only the work tells who
 * was slow. Names none if most ranks were. */
static void find_slow_ranks(const struct sct_evidence *evidence, const struct anomaly *found,
                            sct_number_set *ranks) {
  const struct sct_path *path = &evidence->profile->paths.at[found->path];
  SCT_EACH (group, evidence->groups) {
    const struct sct_ranking *work = &group->times[found->path].work;
    double slow = work->all.min + SCT_DOMINANT_SHARE * found->seconds;
    for (int i = 0; i < work->most.count; i++)
      if (work->most.at[i].time >= slow)
        sct_set_add(ranks, work->most.at[i].rank, work->most.at[i].rank);
  }
  if (ranks->count ||
      (path->time.count > 1 &&
       found->slow_calls > SCT_DOMINANT_SHARE * found->slow_steps * path->time.count))
    return;
  SCT_EACH (call, path->history.at->slowest)
    if (call->number == found->trend.outlier.number &&
        call->seconds - found->trend.usual >= SCT_DOMINANT_SHARE * found->trend.excess)
      sct_set_add(ranks, call->rank, call->rank);
}

static void add(struct sct_evidence *evidence, const struct anomaly *found) {
  const struct sct_trend *trend = &found->trend;
  const struct sct_call *call = &trend->outlier;
  struct sct_loss *loss = sct_add_loss(evidence,
                                       trend->shape == SCT_DRIFT   ? SCT_DRIFTING_CALLS
                                       : trend->shape == SCT_SPIKE ? SCT_SLOW_CALLS
                                                                   : SCT_SLOW_FIRST_CALL,
                                       found->path, found->seconds);
  if (trend->shape == SCT_DRIFT) {
    sct_append(&loss->text, ": its calls %s from %s to %s.",
               trend->to > trend->from ? "rise" : "fall", sct_duration(trend->from).text,
               sct_duration(trend->to).text);
    loss->advice = sct_copy("Look for what changes from step to step there: a list that grows, "
                            "more solver iterations, or denormal numbers.");
    return;
  }
  find_slow_ranks(evidence, found, &loss->ranks);
  sct_append(&loss->text, ": call %s took %s", sct_grouped((double)call->number).text,
             sct_duration(call->seconds).text);
  if (evidence->profile->run.ranks > 1 && loss->ranks.count) {
    sct_append(&loss->text, " on ");
    sct_say_ranks(&loss->text, evidence->profile, &loss->ranks);
  }
  sct_append(&loss->text, ", against a median of %s", sct_duration(trend->usual).text);
  if (found->slow_steps > 1)
    sct_append(&loss->text, ", and %d more stand%s out", found->slow_steps - 1,
               found->slow_steps == 2 ? "s" : "");
  sct_append(&loss->text, ".");
  loss->advice =
      trend->shape == SCT_WARM_UP
          ? sct_copy("A longer run pays this only once. To judge the other steps, leave it out "
                     "with sct_pause.")
          : sct_format("Look at what the program, the node and the file system did at %s.",
                       sct_local_time(call->at).text);
}

void sct_diagnose_calls(struct sct_evidence *evidence) {
  anomalies found = find(evidence);
  SCT_EACH (own, found) {
    bool echo = false;
    SCT_EACH (other, found) echo |= echoes(own, other);
    if (!echo) add(evidence, own);
  }
  free(found.at);
}
