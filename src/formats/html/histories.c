/* The histories of the timers on the report page. Only as many get plots as fit into a fixed amount
 * of data, the longest first. */
#include "analysis/efficiency/trend.h"
#include "formats/html/page.h"

#include <math.h>

enum {
  /* A number takes about ten characters, so the plots of all timers take about 1 MB. */
  ALL_NUMBERS = 100000,
  NUMBERS_PER_INTERVAL = 4,
  NUMBERS_PER_BIN = 3,
  BUCKETS_PER_BIN = SCT_BUCKETS_PER_OCTAVE / 4,
};

static int bin_of(const struct sct_bucket *bucket) { return bucket->index / BUCKETS_PER_BIN; }

static bool ends_bin(const struct sct_history *history, const struct sct_bucket *bucket) {
  return bucket + 1 == history->buckets.at + history->buckets.count ||
         bin_of(bucket + 1) != bin_of(bucket);
}

static size_t numbers_in(const struct sct_history *history) {
  size_t numbers = NUMBERS_PER_INTERVAL * history->series.count;
  SCT_EACH (bucket, history->buckets)
    if (ends_bin(history, bucket)) numbers += NUMBERS_PER_BIN;
  return numbers;
}

struct candidate {
  double time;
  size_t path, numbers;
};

static int longest_first(const void *left, const void *right) {
  const struct candidate *a = left, *b = right;
  int order = SCT_ORDER(b->time, a->time);
  return order ? order : SCT_ORDER(a->path, b->path);
}

bool *sct_plotted_paths(const struct sct_profile *profile) {
  bool *plotted = sct_alloc(profile->paths.count, sizeof *plotted);
  struct candidate *candidates = sct_alloc(profile->paths.count, sizeof *candidates);
  size_t count = 0, numbers = 0;
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[i];
    const struct sct_history *history = sct_history_in(&path->history);
    if (history)
      candidates[count++] = (struct candidate){fmax(path->time.max, 0), i, numbers_in(history)};
  }
  qsort(candidates, count, sizeof *candidates, longest_first);
  for (size_t i = 0; i < count && (numbers += candidates[i].numbers) <= ALL_NUMBERS; i++)
    plotted[candidates[i].path] = true;
  free(candidates);
  return plotted;
}

static void print_slowest(struct sct_json *json, const struct sct_call *call, double origin) {
  sct_json_open(json, "slowest", '{');
  sct_page_number(json, "seconds", call->seconds);
  sct_json_number(json, "number", (double)call->number);
  sct_json_integer(json, "rank", call->rank);
  sct_page_number(json, "at", call->at > 0 ? fmax(call->at - origin, 0) : NAN);
  sct_json_close(json, '}');
}

static void print_bins(struct sct_json *json, const struct sct_history *history) {
  double calls = 0;
  sct_json_open(json, "bins", '[');
  SCT_EACH (bucket, history->buckets) {
    calls += bucket->calls;
    if (!ends_bin(history, bucket)) continue;
    if (calls > 0 && isfinite(calls)) {
      sct_json_open(json, NULL, '[');
      sct_page_number(json, NULL, sct_bucket_start(bin_of(bucket) * BUCKETS_PER_BIN));
      sct_page_number(json, NULL, sct_bucket_start((bin_of(bucket) + 1) * BUCKETS_PER_BIN));
      sct_json_number(json, NULL, fmax(round(calls), 1));
      sct_json_close(json, ']');
    }
    calls = 0;
  }
  sct_json_close(json, ']');
}

/* Without the intervals before the timer first ran and after it last did. */
static void print_series(struct sct_json *json, const struct sct_history *history, double origin,
                         int ranks) {
  SCT_ARRAY(const struct sct_interval) ran = {history->series.at, .count = history->series.count};
  while (ran.count && !(ran.at[ran.count - 1].time > 0)) ran.count--;
  while (ran.count && !(ran.at->time > 0)) ran.at++, ran.count--;
  if (!ran.count || !(history->interval > 0) || !isfinite(history->start)) return;
  sct_json_open(json, "series", '{');
  sct_json_number(json, "start",
                  history->start - origin +
                      (double)(ran.at - history->series.at) * history->interval);
  sct_json_number(json, "interval", history->interval);
  SCT_JSON_ARRAY(json, "perCall", sct_page_number, interval, ran, sct_time_per_call(interval));
  SCT_JSON_ARRAY(json, "mean", sct_page_number, interval, ran, interval->time / ranks);
  SCT_JSON_ARRAY(json, "max", sct_page_number, interval, ran, interval->max);
  SCT_JSON_ARRAY(json, "maxRank", sct_json_integer, interval, ran, interval->max_rank);
  sct_json_close(json, '}');
}

void sct_page_history(struct sct_json *json, const struct sct_profile *profile,
                      const struct sct_path *path, double origin, bool plotted) {
  const struct sct_history *history = sct_history_in(&path->history);
  if (!history || !path->time.count) return;
  sct_json_open(json, "history", '{');
  if (plotted) {
    struct sct_trend trend = sct_trend_of(profile, path);
    char *text = sct_trend_text(profile, &trend);
    sct_json_string(json, "trend", text);
    free(text);
    sct_page_number(json, "median", sct_history_quantile(history, 0.5));
    sct_page_number(json, "p90", sct_history_quantile(history, 0.9));
    sct_page_number(json, "p99", sct_history_quantile(history, 0.99));
    sct_page_number(json, "first", history->first.count ? history->first.max : NAN);
    sct_json_number(json, "shortCalls", round(history->short_calls));
    if (history->slowest.count) print_slowest(json, history->slowest.at, origin);
    print_bins(json, history);
    print_series(json, history, origin, path->time.count);
  }
  sct_json_close(json, '}');
}
