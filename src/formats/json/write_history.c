/* The JSON profile's histories of timers, and the program's progress. */
#include "analysis/efficiency/throughput.h"
#include "analysis/efficiency/trend.h"
#include "formats/json/write_parts.h"

#include <math.h>
#include <string.h>

static void write_trend(struct sct_json *json, const struct sct_profile *profile,
                        const struct sct_path *path) {
  struct sct_trend trend = sct_trend_of(profile, path);
  sct_json_open(json, "trend", '{');
  sct_json_string(json, "shape", sct_shape_names[trend.shape]);
  if (trend.shape != SCT_STEADY) sct_json_number(json, "excess", trend.excess);
  if (trend.shape == SCT_DRIFT) {
    sct_json_number(json, "from", trend.from);
    sct_json_number(json, "to", trend.to);
  }
  sct_json_close(json, '}');
}

static void write_call_times(struct sct_json *json, const struct sct_profile *profile,
                             const struct sct_path *path, const struct sct_history *history) {
  sct_json_open(json, "call_times", '{');
  sct_json_number(json, "p50", sct_history_quantile(history, 0.5));
  sct_json_number(json, "p90", sct_history_quantile(history, 0.9));
  sct_json_number(json, "p99", sct_history_quantile(history, 0.99));
  sct_json_number(json, "first", history->first.count ? history->first.max : NAN);
  if (history->first.count) sct_json_spread(json, "first_calls", &history->first);
  sct_json_fields(json, sct_history_fields, history);
  sct_json_open(json, "buckets", '{');
  SCT_JSON_ARRAY(json, "index", sct_json_integer, bucket, history->buckets, bucket->index);
  SCT_JSON_ARRAY(json, "calls", sct_json_number, bucket, history->buckets, bucket->calls);
  sct_json_close(json, '}');
  write_trend(json, profile, path);
  sct_json_close(json, '}');
}

static void write_series(struct sct_json *json, const struct sct_history *history, int ranks) {
  sct_json_open(json, "series", '{');
  sct_json_number(json, "interval", history->interval);
  sct_json_number(json, "start", history->start);
  SCT_JSON_ARRAY(json, "mean", sct_json_number, interval, history->series, interval->time / ranks);
  SCT_JSON_ARRAY(json, "max", sct_json_number, interval, history->series, interval->max);
  SCT_JSON_ARRAY(json, "max_rank", sct_json_integer, interval, history->series, interval->max_rank);
  SCT_JSON_ARRAY(json, "calls", sct_json_number, interval, history->series, interval->calls);
  sct_json_close(json, '}');
}

/* With empty intervals around it, so that in a script the series of all timers cover the run alike.
 * A profile that was read from JSON has them already. */
static void write_whole_series(struct sct_json *json, const struct sct_run *run,
                               const struct sct_path *path) {
  struct sct_history whole = *path->history.at;
  double before = floor(whole.start / whole.interval) - floor(run->started / whole.interval);
  double after = ceil((run->started + run->elapsed - whole.start) / whole.interval) -
                 (double)whole.series.count;
  bool pad = run->interval > 0 && before + fmax(after, 0) < 4 * SCT_INTERVALS && before >= 0;
  size_t lead = pad ? (size_t)before : 0, count = whole.series.count;
  whole.start -= (double)lead * whole.interval;
  whole.series.count = lead + count + (pad && after > 0 ? (size_t)after : 0);
  whole.series.at = sct_alloc(whole.series.count, sizeof *whole.series.at);
  memcpy(whole.series.at + lead, path->history.at->series.at, count * sizeof *whole.series.at);
  write_series(json, &whole, path->time.count);
  free(whole.series.at);
}

void sct_json_history(struct sct_json *json, const struct sct_profile *profile,
                      const struct sct_path *path) {
  const struct sct_history *history = sct_history_in(&path->history);
  if (!history) return;
  write_call_times(json, profile, path, history);
  if (history->series.count) write_whole_series(json, &profile->run, path);
}

void sct_json_progress(struct sct_json *json, const struct sct_profile *profile) {
  if (!profile->throughputs.count) return;
  SCT_JSON_EACH(json, "progress", throughput, profile->throughputs) {
    struct sct_rates rates = sct_rates_of(throughput);
    sct_json_fields(json, sct_throughput_fields, throughput);
    sct_json_number(json, "per_second", rates.overall);
    sct_json_number(json, "per_second_after_first", rates.after_first);
    sct_json_number(json, "years_per_day", sct_years_per_day(throughput->unit, rates.overall));
    sct_json_number(json, "years_per_day_after_first",
                    sct_years_per_day(throughput->unit, rates.after_first));
  }
}
