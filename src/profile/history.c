#include "profile/history.h"
#include "profile/fields.h"

#include <math.h>
#include <string.h>

static const double FIRST_BUCKET_START = 1e-9, SHORTEST_INTERVAL = 0x1p-10,
                    LONGEST_INTERVAL = 0x1p40;

/* Ranks whose clocks differ by much would otherwise need a series as long as that difference. */
enum { MOST_MERGED_INTERVALS = 4 * SCT_INTERVALS };

int sct_bucket_of(double seconds) {
  double index = floor(SCT_BUCKETS_PER_OCTAVE * log2(fmax(seconds / FIRST_BUCKET_START, 1)));
  return (int)fmin(index, SCT_LAST_BUCKET);
}

double sct_bucket_start(int index) {
  return FIRST_BUCKET_START * exp2((double)index / SCT_BUCKETS_PER_OCTAVE);
}

double sct_interval_for(double start, double end) {
  double interval = SHORTEST_INTERVAL;
  while (floor(end / interval) - floor(start / interval) >= SCT_INTERVALS) interval *= 2;
  return interval;
}

void sct_history_add_bucket(struct sct_history *history, int index, double calls) {
  size_t at = 0, end = history->buckets.count, count = end;
  while (at < end) {
    size_t middle = (at + end) / 2;
    if (history->buckets.at[middle].index < index)
      at = middle + 1;
    else
      end = middle;
  }
  if (at == count || history->buckets.at[at].index != index) {
    SCT_PUSH(history->buckets);
    memmove(&history->buckets.at[at + 1], &history->buckets.at[at],
            (count - at) * sizeof *history->buckets.at);
    history->buckets.at[at] = (struct sct_bucket){index, 0};
  }
  history->buckets.at[at].calls += calls;
}

static int order_calls(const void *left, const void *right) {
  const struct sct_call *a = left, *b = right;
  int order = SCT_ORDER(b->seconds, a->seconds);
  if (!order) order = SCT_ORDER(a->rank, b->rank);
  if (!order) order = SCT_ORDER(a->thread, b->thread);
  return order ? order : SCT_ORDER(a->number, b->number);
}

void sct_history_add_call(struct sct_history *history, const struct sct_call *call) {
  struct sct_call *last = SCT_PUSH(history->slowest);
  for (; last > history->slowest.at && order_calls(call, last - 1) < 0; last--) *last = last[-1];
  *last = *call;
  if (history->slowest.count > SCT_SLOWEST_CALLS) history->slowest.count = SCT_SLOWEST_CALLS;
}

static void add_interval(struct sct_interval *into, const struct sct_interval *from,
                         bool same_ranks) {
  if (from->max > into->max ||
      (from->max == into->max && from->max > 0 && from->max_rank < into->max_rank))
    into->max_rank = from->max_rank;
  into->max = same_ranks ? into->max + from->max : fmax(into->max, from->max);
  into->time += from->time;
  into->calls += from->calls;
}

/* A stored series may hold any numbers. */
static bool has_series(const struct sct_history *history) {
  return history->series.count && history->interval >= SHORTEST_INTERVAL &&
         history->interval <= LONGEST_INTERVAL && fabs(history->start) < LONGEST_INTERVAL;
}

static double end_of(const struct sct_history *history) {
  return history->start + (double)history->series.count * history->interval;
}

/* Puts the series on a grid that begins no later and is no finer. */
static void regrid(struct sct_history *history, double start, double interval) {
  struct sct_history old = *history;
  if (old.start == start && old.interval == interval) return;
  __typeof__(history->series) series = {0};
  SCT_EXTEND(series, (size_t)floor((end_of(&old) - old.interval - start) / interval) + 1);
  for (size_t i = 0; i < old.series.count; i++) {
    size_t position = (size_t)floor((old.start + (double)i * old.interval - start) / interval);
    add_interval(&series.at[position < series.count ? position : series.count - 1],
                 &old.series.at[i], true);
  }
  free(old.series.at);
  history->series = series;
  history->start = start;
  history->interval = interval;
}

void sct_history_coarsen(struct sct_history *history, double interval) {
  if (has_series(history) && interval > history->interval && interval <= LONGEST_INTERVAL)
    regrid(history, floor(history->start / interval) * interval, interval);
}

static void add_series(struct sct_history *into, const struct sct_history *from, bool same_ranks) {
  if (!has_series(from)) return;
  struct sct_history added = {.start = from->start, .interval = from->interval};
  memcpy(SCT_EXTEND(added.series, from->series.count), from->series.at,
         from->series.count * sizeof *from->series.at);
  if (!has_series(into)) {
    free(into->series.at);
    into->series = added.series;
    into->start = added.start;
    into->interval = added.interval;
    return;
  }
  double start = fmin(into->start, from->start), interval = fmax(into->interval, from->interval);
  while ((fmax(end_of(into), end_of(from)) - start) / interval > MOST_MERGED_INTERVALS)
    interval *= 2;
  start = floor(start / interval) * interval;
  regrid(into, start, interval);
  regrid(&added, start, interval);
  if (added.series.count > into->series.count)
    SCT_EXTEND(into->series, added.series.count - into->series.count);
  for (size_t i = 0; i < added.series.count; i++)
    add_interval(&into->series.at[i], &added.series.at[i], same_ranks);
  free(added.series.at);
}

void sct_history_add(sct_histories *into, const sct_histories *from,
                     enum sct_history_relation relation) {
  const struct sct_history *own = sct_history_in(from);
  if (!own) return;
  if (!into->count) SCT_PUSH(*into)->shortest = NAN;
  struct sct_history *sum = into->at;
  sum->short_calls += own->short_calls;
  sum->short_time += own->short_time;
  SCT_EACH (bucket, own->buckets) sct_history_add_bucket(sum, bucket->index, bucket->calls);
  SCT_EACH (call, own->slowest) sct_history_add_call(sum, call);
  if (isnan(sum->shortest) || own->shortest < sum->shortest ||
      (own->shortest == sum->shortest && own->shortest_rank < sum->shortest_rank)) {
    sum->shortest = own->shortest;
    sum->shortest_rank = own->shortest_rank;
  }
  /* A rank's first call is that of the thread which took longest for its own. */
  if (relation == SCT_OTHER_RANKS)
    sct_spread_add(&sum->first, &own->first);
  else if (own->first.count && (!sum->first.count || own->first.max > sum->first.max))
    sum->first = own->first;
  if (relation != SCT_SAME_TIME) add_series(sum, own, relation == SCT_SAME_RANK);
}

void sct_histories_free(sct_histories *histories) {
  SCT_EACH (history, *histories) sct_free_lists(sct_history_fields, history);
  free(histories->at);
  *histories = (sct_histories){0};
}

double sct_history_quantile(const struct sct_history *history, double fraction) {
  double calls = history->short_calls;
  SCT_EACH (bucket, history->buckets) calls += bucket->calls;
  if (!(calls > 0)) return NAN;
  /* Counts may be estimates, and so no whole numbers. */
  double wanted = fmax(ceil(fraction * calls - 1e-6), 1), seen = history->short_calls;
  double above = round(calls - wanted);
  if (above >= 0 && above < (double)history->slowest.count)
    return history->slowest.at[(size_t)above].seconds;
  if (wanted <= seen) return history->short_time / history->short_calls;
  double found = NAN;
  SCT_EACH (bucket, history->buckets) {
    found = sqrt(sct_bucket_start(bucket->index) * sct_bucket_start(bucket->index + 1));
    if ((seen += bucket->calls) >= wanted) break;
  }
  if (history->slowest.count)
    found = fmin(found, history->slowest.at[history->slowest.count - 1].seconds);
  return fmax(found, history->shortest);
}
