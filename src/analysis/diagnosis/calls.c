/* Losses that show in a timer's history: a warm-up, a few slow calls, or a drift. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/trend.h"
#include "profile/kinds.h"

#include <math.h>

/* Of an excess: what holds this much of it explains it. */
static const double MOST = 0.6;

struct finding {
  int path;
  struct sct_trend trend;
  double seconds, wait;
};
typedef SCT_ARRAY(struct finding) findings;

/* Many slow calls are a pattern and no accident: ranks that are slow in turn, or steps with output.
 */
static double excess_of(const struct sct_path *path, const struct sct_trend *trend) {
  if (trend->shape == SCT_STEADY || trend->shape == SCT_DRIFT) return trend->excess;
  if (trend->slow_calls >= SCT_SLOWEST_CALLS - 1 ||
      (trend->slow_calls > 1 && 4.0 * trend->slow_calls * path->time.count > (double)path->calls))
    return 0;
  const struct sct_history *history = path->history.at;
  double excess = 0;
  int counted = 0;
  SCT_EACH (call, history->slowest) {
    const struct sct_call *same = history->slowest.at;
    while (same->number != call->number) same++;
    if (same == call && counted++ < trend->slow_calls) excess += call->seconds - trend->usual;
  }
  return excess;
}

static double longest_own_work(const struct sct_path *path) {
  double most = path->parts.count ? 0 : path->self / path->time.count;
  SCT_EACH (part, path->parts) most = fmax(most, part->work.all.max);
  return most;
}

static findings find(const struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  findings found = {0};
  int *order = sct_inner_paths_first(evidence);
  /* What the timers inside each one can account for. */
  double *inside = sct_alloc(profile->paths.count, sizeof *inside);
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[order[i]];
    if (!path->time.count || path->unstopped) continue;
    struct finding own = {.path = order[i], .trend = sct_trend_of(path)};
    own.seconds = excess_of(path, &own.trend);
    own.wait = sct_amount_or(&path->values, SCT_MPI_TIME, 0) / path->time.count;
    if (own.seconds >= evidence->least && inside[own.path] < MOST * own.seconds &&
        longest_own_work(path) >= MOST * own.seconds)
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
static bool echoes(const struct finding *own, const struct finding *other) {
  const struct sct_call *a = &own->trend.call, *b = &other->trend.call;
  if (own == other || own->trend.shape == SCT_DRIFT || other->trend.shape == SCT_DRIFT)
    return false;
  double shared = fmin(a->at + a->seconds, b->at + b->seconds) - fmax(a->at, b->at);
  if (shared < MOST * own->trend.excess) return false;
  if (own->wait != other->wait) return own->wait > other->wait;
  return a->rank != b->rank ? own->trend.usual < other->trend.usual
                            : own->trend.usual > other->trend.usual;
}

static void add(struct sct_evidence *evidence, const struct finding *found) {
  const struct sct_trend *trend = &found->trend;
  const struct sct_call *call = &trend->call;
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
  SCT_EACH (other, evidence->profile->paths.at[found->path].history.at->slowest)
    if (other->number == call->number && other->seconds - trend->usual >= MOST * trend->excess)
      sct_set_add(&loss->ranks, other->rank, other->rank);
  sct_append(&loss->text, ": call %s took %s", sct_grouped((double)call->number).text,
             sct_duration(call->seconds).text);
  if (evidence->profile->run.ranks > 1) sct_append(&loss->text, " on rank %d", call->rank);
  sct_append(&loss->text, ", against a median of %s", sct_duration(trend->usual).text);
  if (trend->slow_calls > 1)
    sct_append(&loss->text, ", and %d more stand out", trend->slow_calls - 1);
  sct_append(&loss->text, ".");
  loss->advice =
      trend->shape == SCT_WARM_UP
          ? sct_copy("A longer run pays this only once. To judge the other steps, leave it out "
                     "with sct_pause.")
          : sct_format("Look at what the program, the node and the file system did at %s.",
                       sct_local_time(call->at).text);
}

void sct_diagnose_calls(struct sct_evidence *evidence) {
  findings found = find(evidence);
  SCT_EACH (own, found) {
    bool echo = false;
    SCT_EACH (other, found) echo |= echoes(own, other);
    if (!echo) add(evidence, own);
  }
  free(found.at);
}
