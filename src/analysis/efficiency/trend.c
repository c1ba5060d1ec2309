#include "analysis/efficiency/trend.h"

#include "base/text.h"

#include <math.h>

/* A call stands out if it takes OUTLIER times as long as a usual one, and the difference is at
 * least LEAST_EXCESS of the timer's whole time. */
static const double OUTLIER = 3, LEAST_EXCESS = 0.05;
/* To find a drift, the calls are cut into PARTS. The first and the last must differ by the factor
 * LEAST_DRIFT. So that one jump does not pass for a drift, every step from part to part but one
 * must make up LEAST_STEP of that difference. */
static const double LEAST_DRIFT = 1.2, LEAST_STEP = 0.08;
enum { PARTS = 5, CALLS_FOR_OUTLIER = 3, CALLS_FOR_DRIFT = 2 * PARTS };

const char *const sct_shape_names[] = {"steady", "warm-up", "spike", "drift"};

double sct_time_per_call(const struct sct_interval *interval) {
  return interval->calls > 0 ? interval->time / interval->calls : NAN;
}

bool sct_time_per_call_in_parts(const struct sct_history *history, double *parts, int count) {
  double calls = 0;
  SCT_EACH (interval, history->series) calls += fmax(interval->calls, 0);
  if (!(calls > 0 && isfinite(calls))) return false;
  double each = calls / count;
  for (int i = 0; i < count; i++) {
    double before = 0;
    parts[i] = 0;
    SCT_EACH (interval, history->series) {
      if (!(interval->calls > 0)) continue;
      double shared = fmin(before + interval->calls, (i + 1) * each) - fmax(before, i * each);
      if (shared > 0) parts[i] += shared / each * sct_time_per_call(interval);
      before += interval->calls;
    }
  }
  return true;
}

/* Where every few calls one is long by plan, a part may hold one more of them than another. */
static bool is_one_long_call(const struct sct_history *history, double calls, double difference) {
  double recurring = sct_history_quantile(history, 1 - (PARTS - 2) / calls);
  return recurring > OUTLIER * history->shortest &&
         difference * calls / PARTS < 1.25 * (recurring - history->shortest);
}

static bool find_drift(struct sct_trend *trend, const struct sct_path *path, double calls) {
  const struct sct_history *history = path->history.at;
  double parts[PARTS];
  if (calls < CALLS_FOR_DRIFT || !sct_time_per_call_in_parts(history, parts, PARTS)) return false;
  double first = parts[0], last = parts[PARTS - 1];
  if (!(fmax(first, last) > LEAST_DRIFT * fmin(first, last))) return false;
  if (is_one_long_call(history, calls, fabs(last - first))) return false;
  int steps = 0;
  for (int i = 1; i < PARTS; i++) {
    double step = (parts[i] - parts[i - 1]) / (last - first);
    if (step < -LEAST_STEP) return false;
    steps += step >= LEAST_STEP;
  }
  if (steps < PARTS - 2) return false;
  /* A part's mean is that of its middle call, so carry the slope on to the outermost ones. */
  double beyond = 0.5 - 0.5 * PARTS / calls;
  double least = fmax(history->shortest, 0), most = trend->call.number ? trend->call.seconds : NAN;
  trend->from = fmin(fmax(first - beyond * (parts[1] - first), least), most);
  trend->to = fmin(fmax(last + beyond * (last - parts[PARTS - 2]), least), most);
  /* The first call is known exactly, but stands for the start only if it lies on the slope. */
  double measured = sct_spread_mean(&history->first);
  if (fabs(measured - trend->from) < LEAST_STEP * fabs(last - first)) trend->from = measured;
  double mean = 0;
  for (int i = 0; i < PARTS; i++) mean += parts[i] / PARTS;
  trend->excess = fmax(0, sct_spread_mean(&path->time) * (1 - fmin(trend->from, trend->to) / mean));
  trend->shape = SCT_DRIFT;
  return true;
}

static void find_outliers(struct sct_trend *trend, const struct sct_profile *profile,
                          const struct sct_path *path, double calls) {
  const struct sct_history *history = path->history.at;
  if (calls < CALLS_FOR_OUTLIER || !trend->call.number || isnan(trend->usual)) return;
  /* On a rank that is always slow, every call is far above the median, and none stands out. */
  double others = (path->time.max - trend->call.seconds) / (calls - 1);
  double limit =
      fmax(OUTLIER * fmax(trend->usual, others), trend->usual + LEAST_EXCESS * path->time.max);
  SCT_EACH (call, history->slowest) {
    const struct sct_call *same = history->slowest.at;
    while (same->number != call->number) same++;
    if (same != call || !(call->seconds > limit)) continue;
    double excess = sct_unplanned_time(profile, path, call, trend->usual);
    if (!(excess > LEAST_EXCESS * path->time.max)) continue;
    trend->slow_excess += excess;
    trend->least_slow = call->seconds;
    if (trend->slow_calls++) continue;
    trend->shape = call->number == 1 ? SCT_WARM_UP : SCT_SPIKE;
    trend->outlier = *call;
    trend->excess = excess;
  }
}

struct sct_trend sct_trend_of(const struct sct_profile *profile, const struct sct_path *path) {
  struct sct_trend trend = {.shape = SCT_STEADY, .usual = NAN, .from = NAN, .to = NAN};
  const struct sct_history *history = sct_history_in(&path->history);
  if (!history || !path->time.count) return trend;
  trend.usual = sct_history_quantile(history, 0.5);
  if (history->slowest.count) trend.call = history->slowest.at[0];
  double calls = (double)path->calls / path->time.count;
  if (!find_drift(&trend, path, calls)) find_outliers(&trend, profile, path, calls);
  return trend;
}

char *sct_trend_text(const struct sct_profile *profile, const struct sct_trend *trend) {
  if (trend->shape == SCT_STEADY) return NULL;
  if (trend->shape == SCT_DRIFT)
    return sct_format("a drift: its calls %s from %s to %s over the run",
                      trend->to > trend->from ? "rise" : "fall", sct_duration(trend->from).text,
                      sct_duration(trend->to).text);
  char *text = sct_format("a %s: call %s took %s", sct_shape_names[trend->shape],
                          sct_grouped((double)trend->outlier.number).text,
                          sct_duration(trend->outlier.seconds).text);
  if (profile->run.ranks > 1) sct_append(&text, " on rank %d", trend->outlier.rank);
  if (trend->outlier.thread >= 0) sct_append(&text, " in thread %d", trend->outlier.thread);
  sct_append(&text, ", against a median of %s", sct_duration(trend->usual).text);
  if (trend->slow_calls > 1) sct_append(&text, "; at least %d calls stand out", trend->slow_calls);
  return text;
}
