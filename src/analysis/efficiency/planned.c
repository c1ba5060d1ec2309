/* Calls that are long by plan, as the steps of a model in which radiation or output is due. They
 * show in two ways: a timer inside runs only in them, or calls of that length recur. */
#include "analysis/efficiency/trend.h"

#include <math.h>

/* Calls are alike if their times are within this factor. */
static const double ALIKE = 1.5;
/* A timer is occasional if it has at most this share of the calls of one around it. */
static const double OCCASIONAL = 0.6;
/* Two periods that fall on one step make it up to twice as long as either does. */
static const double COINCIDING = 2.25;
/* So many alike steps are a pattern however they are spaced, and fewer must be periodic. */
enum { MANY = 4 };

/* The steps whose calls are alike. A step is a call's number, on whichever ranks and threads. */
struct steps {
  double count, of_all;
  int known;
  double numbers[SCT_SLOWEST_CALLS]; /* the known ones, ascending */
  double error;                      /* of a number */
};

static bool are_alike(double one, double other) {
  return one <= ALIKE * other && other <= ALIKE * one;
}

static bool has_step_near(const struct steps *steps, double number, double distance) {
  for (int i = 0; i < steps->known; i++)
    if (fabs(steps->numbers[i] - number) <= distance) return true;
  return false;
}

static void add_step(struct steps *steps, double number) {
  int at = steps->known++;
  for (; at > 0 && steps->numbers[at - 1] > number; at--)
    steps->numbers[at] = steps->numbers[at - 1];
  steps->numbers[at] = number;
}

/* Adds the step at the series' highest peak that is not near a known one. False if none is. */
static bool add_peak(struct steps *steps, const struct sct_path *path, double usual) {
  double highest = 1.25 * usual, before = 0, found = 0, error = 0;
  SCT_EACH (interval, path->history.at->series) {
    double calls = fmax(interval->calls, 0) / path->time.count, number = ceil(before + calls / 2);
    before += calls;
    if (!(calls > 0 && interval->time > highest * interval->calls) ||
        has_step_near(steps, number, steps->of_all / (2 * steps->count + 2)))
      continue;
    highest = interval->time / interval->calls;
    found = number;
    error = floor(calls / 2 + 0.5);
  }
  if (found > 0) add_step(steps, found);
  steps->error = fmax(steps->error, error);
  return found > 0;
}

/* The series has one thread of each rank, whereas the path counts the calls of all. */
static double count_all_steps(const struct sct_path *path) {
  double calls = 0;
  SCT_EACH (interval, path->history.at->series) calls += fmax(interval->calls, 0);
  return fmax(1, round((calls > 0 ? calls : (double)path->calls) / path->time.count));
}

static struct steps steps_like(const struct sct_path *path, double seconds, double usual) {
  const struct sct_history *history = path->history.at;
  struct steps steps = {.of_all = count_all_steps(path)};
  SCT_EACH (call, history->slowest)
    if (are_alike(call->seconds, seconds) && steps.known < SCT_SLOWEST_CALLS &&
        !has_step_near(&steps, (double)call->number, 0))
      add_step(&steps, (double)call->number);
  double calls = 0;
  SCT_EACH (bucket, history->buckets)
    if (are_alike(sct_bucket_start(bucket->index), seconds)) calls += bucket->calls;
  steps.count = fmax(steps.known, round(calls / (double)path->calls * steps.of_all));
  /* The slowest calls of many ranks may all be of one step. The series then shows the others. */
  if (steps.known < fmin(steps.count, MANY)) {
    steps.known = 0;
    while (steps.known < fmin(steps.count, MANY) && add_peak(&steps, path, usual)) continue;
  }
  return steps;
}

/* As in a warm-up that takes several calls. */
static bool are_bunched(const struct steps *steps) {
  bool adjacent = false;
  for (int i = 1; i < steps->known; i++) adjacent |= steps->numbers[i] - steps->numbers[i - 1] == 1;
  return adjacent && steps->numbers[steps->known - 1] - steps->numbers[0] < steps->count;
}

/* For two or three steps. Any two are evenly spaced, so they must also begin where a loop would:
 * with the first step, or after one period. */
static bool are_periodic(const struct steps *steps) {
  double first = steps->numbers[0], last = steps->numbers[steps->known - 1];
  double period = (last - first) / (steps->known - 1), slack = 2 * steps->error;
  if (period < 2 || first > period + 1 + slack || last + period + slack <= steps->of_all)
    return false;
  if (steps->known == 2) return first <= 1 + slack || first >= period - slack;
  return fabs(steps->numbers[1] - first - period) <= slack;
}

static bool recur(const struct steps *steps) {
  if (steps->known < fmax(2, fmin(steps->count, MANY))) return false;
  return steps->known >= MANY ? !are_bunched(steps) : are_periodic(steps);
}

static uint64_t common_divisor(uint64_t one, uint64_t other) {
  for (uint64_t rest; other; one = other, other = rest) rest = one % other;
  return one;
}

/* For steps that recur. True also if their numbers are too rough to tell. */
static bool is_due(const struct steps *steps, uint64_t number) {
  uint64_t period = 0;
  for (int i = 0; i < steps->known; i++)
    period = common_divisor(period, (uint64_t)fabs(steps->numbers[i] - (double)number));
  return steps->error > 0 || (double)period >= 0.75 * steps->of_all / steps->count;
}

static bool is_occasional(const struct sct_path *inner, const struct sct_path *outer) {
  return inner->time.count && (double)inner->calls * outer->time.count <=
                                  OCCASIONAL * (double)outer->calls * inner->time.count;
}

/* The longest call of `inner` during `call`. If one that is not listed may have been, `*perhaps`
 * gains what that can have taken. */
static double time_during(const struct sct_path *inner, const struct sct_call *call,
                          double *perhaps) {
  const struct sct_history *history = inner->history.at;
  SCT_EACH (own, history->slowest) {
    double middle = own->at + own->seconds / 2;
    if (middle >= call->at && middle <= call->at + call->seconds) return own->seconds;
  }
  if (inner->calls > history->slowest.count)
    *perhaps += history->slowest.at[history->slowest.count - 1].seconds;
  return 0;
}

/* What the outermost occasional timers inside the path took during the call. */
static double time_in_occasional(const struct sct_profile *profile, const struct sct_path *path,
                                 const struct sct_call *call, double *perhaps) {
  const struct sct_path *paths = profile->paths.at, *inner = path;
  double time = 0;
  for (;;) {
    bool occasional = inner != path && is_occasional(inner, path);
    if (occasional && inner->history.count && inner->history.at->slowest.count)
      time += time_during(inner, call, perhaps);
    if (!occasional && inner->last_child) {
      inner = &paths[inner->last_child];
      continue;
    }
    while (inner != path && !inner->earlier_sibling) inner = &paths[inner->parent];
    if (inner == path) return time;
    inner = &paths[inner->earlier_sibling];
  }
}

double sct_unplanned_time(const struct sct_profile *profile, const struct sct_path *path,
                          const struct sct_call *call, double usual) {
  double perhaps = 0, inside = time_in_occasional(profile, path, call, &perhaps);
  struct steps alike = steps_like(path, call->seconds, usual);
  if (call->seconds <= ALIKE * (usual + inside + perhaps) || recur(&alike)) return 0;
  /* The call stands above the plan, if there is one. Any pattern has the fourth longest step. */
  double fourth = sct_history_quantile(path->history.at, fmax(0, 1 - (MANY - 1) / alike.of_all));
  struct steps planned = steps_like(path, fourth, usual);
  if (are_alike(fourth, usual) || are_alike(fourth, call->seconds) || !recur(&planned))
    return call->seconds - usual - inside;
  bool has_own_timer = fourth <= ALIKE * (usual + inside + perhaps);
  if (!has_own_timer && call->seconds - usual <= COINCIDING * (fourth - usual)) return 0;
  return call->seconds - fmax(usual + inside, is_due(&planned, call->number) ? fourth : 0);
}
