/* The JSON profile's histories of timers, and the program's progress. Quantiles, trends and rates
 * are there for scripts, and are worked out again from the rest. */
#include "formats/json/input.h"

#include <math.h>

/* Far more than a program has units, and few enough to be searched one by one. */
enum { MOST_UNITS = 1024 };

/* One of several lists that belong together, and so have one length. */
static const json_t *column(struct sct_input *input, const json_t *object, const char *key,
                            const char *leader) {
  const json_t *list = sct_input_get(input, object, key, JSON_ARRAY);
  size_t wanted = json_array_size(json_object_get(object, leader));
  if (list && json_array_size(list) != wanted)
    sct_input_refuse(input, "\"%s\" must have as many entries as \"%s\": %zu, not %zu", key, leader,
                     wanted, json_array_size(list));
  return list;
}

static double amount_at(struct sct_input *input, const json_t *list, size_t index,
                        const char *key) {
  double amount = json_number_value(sct_input_item(input, list, index, key, JSON_REAL));
  if (amount < 0) sct_input_refuse(input, "\"%s[%zu]\" cannot be negative", key, index);
  return amount;
}

static int whole_at(struct sct_input *input, const json_t *list, size_t index, const char *key,
                    int most) {
  double number = amount_at(input, list, index, key);
  if (number >= 0 && number <= most && number == floor(number)) return (int)number;
  sct_input_refuse(input, "\"%s[%zu]\" must be a whole number from 0 to %d, not %.10g", key, index,
                   most, number);
  return 0;
}

static void read_buckets(struct sct_input *input, const json_t *object,
                         struct sct_history *history) {
  const json_t *indices = sct_input_need(input, object, "index", JSON_ARRAY);
  sct_input_need(input, object, "calls", JSON_ARRAY);
  const json_t *calls = column(input, object, "calls", "index");
  for (size_t i = 0; i < json_array_size(indices) && !input->error; i++) {
    int index = whole_at(input, indices, i, "index", SCT_LAST_BUCKET);
    sct_history_add_bucket(history, index, amount_at(input, calls, i, "calls"));
  }
}

static void read_call_times(struct sct_input *input, const json_t *object, int ranks,
                            struct sct_history *history) {
  sct_input_fields(input, object, sct_history_fields, history);
  /* A script may list them in any order, and more than are kept. */
  __typeof__(history->slowest) listed = history->slowest;
  history->slowest = (struct sct_history){0}.slowest;
  SCT_EACH (call, listed) sct_history_add_call(history, call);
  free(listed.at);
  const json_t *first_calls = sct_input_get(input, object, "first_calls", JSON_OBJECT);
  double first = sct_input_real(input, object, "first");
  if (first < 0) sct_input_refuse(input, "\"first\" cannot be negative");
  if (first_calls)
    history->first = sct_input_spread(input, first_calls, ranks);
  else if (!isnan(first))
    history->first = sct_spread_of(first, 0);
  const json_t *buckets = sct_input_get(input, object, "buckets", JSON_OBJECT);
  if (buckets) read_buckets(input, buckets, history);
}

static void read_series(struct sct_input *input, const json_t *object, int ranks,
                        struct sct_history *history) {
  history->interval = json_number_value(sct_input_need(input, object, "interval", JSON_REAL));
  if (!(history->interval > 0)) sct_input_refuse(input, "\"interval\" must be above 0");
  history->start = json_number_value(sct_input_get(input, object, "start", JSON_REAL));
  const json_t *means = sct_input_need(input, object, "mean", JSON_ARRAY);
  const json_t *maxima = column(input, object, "max", "mean");
  const json_t *max_ranks = column(input, object, "max_rank", "mean");
  const json_t *calls = column(input, object, "calls", "mean");
  for (size_t i = 0; i < json_array_size(means) && !input->error; i++) {
    struct sct_interval *interval = SCT_PUSH(history->series);
    double mean = amount_at(input, means, i, "mean");
    interval->time = mean * ranks;
    interval->max = maxima ? amount_at(input, maxima, i, "max") : mean;
    interval->max_rank = whole_at(input, max_ranks, i, "max_rank", SCT_MAX_RANKS - 1);
    interval->calls = amount_at(input, calls, i, "calls");
  }
}

void sct_input_history(struct sct_input *input, const json_t *object, struct sct_path *path) {
  const json_t *call_times = sct_input_get(input, object, "call_times", JSON_OBJECT);
  const json_t *series = sct_input_get(input, object, "series", JSON_OBJECT);
  if (!call_times && !series) return;
  struct sct_history *history = SCT_PUSH(path->history);
  history->shortest = NAN;
  if (call_times) read_call_times(input, call_times, path->time.count, history);
  if (series) read_series(input, series, path->time.count, history);
}

static void read_throughput(struct sct_input *input, const json_t *object, void *data) {
  struct sct_profile *profile = data;
  struct sct_throughput throughput = {.first_amount = NAN, .first_elapsed = NAN};
  sct_input_fields(input, object, sct_throughput_fields, &throughput);
  if (input->error) return;
  SCT_EACH (known, profile->throughputs)
    if (known->unit == throughput.unit)
      sct_input_refuse(input, "the unit \"%.80s\" is listed twice", known->unit);
  if (profile->throughputs.count == MOST_UNITS)
    sct_input_refuse(input, "a profile may have %d units of progress", MOST_UNITS);
  *SCT_PUSH(profile->throughputs) = throughput;
}

void sct_input_progress(struct sct_input *input) {
  sct_input_each(input, "progress", read_throughput, &input->stored->profile);
}
