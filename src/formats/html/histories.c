#include "formats/html/histories.h"

#include "analysis/efficiency/trend.h"
#include "base/text.h"
#include "formats/html/page.h"

#include <math.h>

enum {
  /* A number takes about ten characters, so the plots of all timers take about 1 MB. */
  ALL_NUMBERS = 100000,
  NUMBERS_PER_INTERVAL = 4,
  NUMBERS_PER_BIN = 3,
  NUMBERS_PER_CALL = 10, /* with the names of its members */
  BUCKETS_PER_BIN = SCT_BUCKETS_PER_OCTAVE / 4,
};

static int bin_of(const struct sct_bucket *bucket) { return bucket->index / BUCKETS_PER_BIN; }

static bool ends_bin(const struct sct_history *history, const struct sct_bucket *bucket) {
  return bucket + 1 == history->buckets.at + history->buckets.count ||
         bin_of(bucket + 1) != bin_of(bucket);
}

static size_t numbers_in(const struct sct_history *history) {
  size_t numbers =
      NUMBERS_PER_INTERVAL * history->series.count + NUMBERS_PER_CALL * history->slowest.count;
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

static void print_trend(struct sct_json *json, const struct sct_profile *profile,
                        const struct sct_path *path) {
  struct sct_trend trend = sct_trend_of(profile, path);
  char *text = sct_trend_text(profile, &trend);
  sct_json_string(json, "shape", sct_shape_names[trend.shape]);
  sct_json_string(json, "text", text);
  free(text);
}

static void print_slowest(struct sct_json *json, const struct sct_history *history, double origin,
                          size_t most) {
  sct_json_open(json, "slowest", '[');
  for (size_t i = 0; i < history->slowest.count && i < most; i++) {
    const struct sct_call *call = &history->slowest.at[i];
    sct_json_open(json, NULL, '{');
    sct_page_number(json, "seconds", call->seconds);
    sct_json_number(json, "number", (double)call->number);
    sct_json_integer(json, "rank", call->rank);
    sct_json_integer(json, "thread", call->thread);
    sct_json_string(json, "clock", sct_local_time(call->at).text);
    sct_page_number(json, "at", fmax(call->at - origin, 0));
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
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

static void print_series(struct sct_json *json, const struct sct_history *history, double origin,
                         int ranks) {
  if (!history->series.count || !(history->interval > 0) || !isfinite(history->start)) return;
  sct_json_open(json, "series", '{');
  sct_json_number(json, "start", history->start - origin);
  sct_json_number(json, "interval", history->interval);
  sct_json_open(json, "perCall", '[');
  SCT_EACH (interval, history->series) sct_page_number(json, NULL, sct_time_per_call(interval));
  sct_json_close(json, ']');
  sct_json_open(json, "mean", '[');
  SCT_EACH (interval, history->series) sct_page_number(json, NULL, interval->time / ranks);
  sct_json_close(json, ']');
  sct_json_open(json, "max", '[');
  SCT_EACH (interval, history->series) sct_page_number(json, NULL, interval->max);
  sct_json_close(json, ']');
  sct_json_open(json, "maxRank", '[');
  SCT_EACH (interval, history->series) sct_json_integer(json, NULL, interval->max_rank);
  sct_json_close(json, ']');
  sct_json_close(json, '}');
}

void sct_page_history(struct sct_json *json, const struct sct_profile *profile,
                      const struct sct_path *path, bool plotted) {
  const struct sct_history *history = sct_history_in(&path->history);
  if (!history || !path->time.count) return;
  double origin = profile->run.started > 0 ? profile->run.started : history->start;
  sct_json_open(json, "history", '{');
  print_trend(json, profile, path);
  sct_page_number(json, "shortest", history->shortest);
  sct_page_number(json, "median", sct_history_quantile(history, 0.5));
  sct_page_number(json, "p90", sct_history_quantile(history, 0.9));
  sct_page_number(json, "p99", sct_history_quantile(history, 0.99));
  sct_page_number(json, "first", history->first.count ? history->first.max : NAN);
  sct_json_number(json, "shortCalls", round(history->short_calls));
  print_slowest(json, history, origin, plotted ? SCT_SLOWEST_CALLS : 1);
  if (plotted) {
    print_bins(json, history);
    print_series(json, history, origin, path->time.count);
  }
  sct_json_close(json, '}');
}
