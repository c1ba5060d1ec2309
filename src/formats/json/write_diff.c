#include "base/json.h"
#include "formats/diff/diff.h"
#include "formats/json/write_parts.h"

#include <math.h>

static const char *const side_keys[SCT_SIDES] = {"old", "new"};

static void write_means(struct sct_json *json, const struct sct_mean sides[SCT_SIDES]) {
  for (int side = 0; side < SCT_SIDES; side++)
    sct_json_number(json, side_keys[side], sides[side].count ? sides[side].mean : NAN);
}

static void write_noise(struct sct_json *json, double noise, bool within) {
  sct_json_number(json, "noise", noise);
  if (isnan(noise))
    sct_json_string(json, "significant", NULL);
  else
    sct_json_boolean(json, "significant", !within);
}

static void write_times(struct sct_json *json, const struct sct_change *change) {
  write_means(json, change->time);
  sct_json_number(json, "seconds", change->seconds);
  sct_json_number(json, "percent", 100 * change->fraction);
  sct_json_number(json, "share", change->share);
  write_noise(json, change->noise, change->within_noise);
}

static void write_changes(struct sct_json *json, const char *key, const struct sct_diff *diff,
                          const sct_changes *changes) {
  sct_json_open(json, key, '[');
  SCT_EACH (change, *changes) {
    sct_json_open(json, NULL, '{');
    sct_json_path(json, &diff->match.timers, change->timer);
    write_times(json, change);
    sct_json_boolean(json, "fails", sct_change_fails(change));
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void write_calls(struct sct_json *json, const struct sct_diff *diff) {
  sct_json_open(json, "calls", '[');
  SCT_EACH (change, diff->changes) {
    if (!sct_calls_changed(change)) continue;
    sct_json_open(json, NULL, '{');
    sct_json_path(json, &diff->match.timers, change->timer);
    write_means(json, change->calls);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void write_rate(struct sct_json *json, const char *key,
                       const struct sct_rate_change *change) {
  sct_json_open(json, key, '{');
  write_means(json, change->rate);
  sct_json_number(json, "percent", 100 * change->fraction);
  write_noise(json, change->noise, change->within_noise);
  sct_json_close(json, '}');
}

static void write_progress(struct sct_json *json, const struct sct_diff *diff) {
  sct_json_open(json, "progress", '[');
  SCT_EACH (change, diff->throughputs) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "unit", change->unit);
    write_rate(json, "per_second", &change->overall);
    write_rate(json, "per_second_after_first", &change->after_first);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void write_aspect(struct sct_json *json, const char *key, const struct sct_mean *sides) {
  if (!sides[SCT_OLD].count && !sides[SCT_NEW].count) return;
  sct_json_open(json, key, '{');
  write_means(json, sides);
  sct_json_close(json, '}');
}

static void write_quantities(struct sct_json *json, const char *key, const struct sct_diff *diff,
                             enum sct_quantity_kind kind, bool of_run) {
  sct_json_open(json, key, '[');
  SCT_EACH (change, diff->quantity_changes) {
    const struct sct_quantity *what = change->what;
    if (what->kind != kind || (what->timer < 0) != of_run) continue;
    sct_json_open(json, NULL, '{');
    if (!of_run) sct_json_path(json, &diff->match.timers, what->timer);
    sct_json_string(json, "name", what->key);
    if (kind != SCT_OF_FACTOR) sct_json_string(json, "unit", what->unit);
    write_means(json, change->of[SCT_AMOUNT]);
    sct_json_number(json, "change", change->change);
    write_noise(json, change->noise, change->within_noise);
    write_aspect(json, "max", change->of[SCT_LARGEST_RANK]);
    write_aspect(json, "calls", change->of[SCT_CALL_COUNT]);
    write_aspect(json, "bytes", change->of[SCT_BYTE_COUNT]);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void write_code(struct sct_json *json, const struct sct_diff *diff, int kind) {
  sct_json_open(json, sct_detail_words[kind].list, '[');
  SCT_EACH (change, diff->code_changes) {
    const struct sct_matched_code *what = change->what;
    if (what->kind != kind) continue;
    sct_json_open(json, NULL, '{');
    sct_json_path(json, &diff->match.timers, what->timer);
    sct_json_string(json, "name", what->name);
    if (what->operation) sct_json_string(json, "operation", what->operation);
    write_means(json, change->mean);
    sct_json_number(json, "change", change->seconds);
    write_noise(json, change->noise, change->within_noise);
    write_aspect(json, "max", change->max);
    write_aspect(json, kind == SCT_FUNCTION ? "samples" : "calls", change->calls);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void write_differences(struct sct_json *json, const char *key, const struct sct_diff *diff,
                              bool of_run) {
  sct_json_open(json, key, '{');
  SCT_EACH (difference, diff->differences) {
    if (difference->of_run != of_run) continue;
    sct_json_open(json, difference->key, '{');
    for (int side = 0; side < SCT_SIDES; side++)
      sct_json_string(json, side_keys[side], difference->values[side]);
    sct_json_close(json, '}');
  }
  sct_json_close(json, '}');
}

void sct_write_diff_json(const struct sct_diff *diff, FILE *out) {
  struct sct_json json = {.out = out, .lined_depth = 2};
  sct_json_open(&json, NULL, '{');
  sct_json_string(&json, "format", "sct-diff");
  sct_json_integer(&json, "version", 1);
  const struct sct_named_run *run = diff->runs;
  for (int side = 0; side < SCT_SIDES; side++) {
    sct_json_open(&json, side_keys[side], '[');
    for (size_t i = 0; i < diff->counts[side]; i++) sct_json_string(&json, NULL, run++->file);
    sct_json_close(&json, ']');
  }
  sct_json_boolean(&json, "failed", diff->failures > 0);
  sct_json_open(&json, "length", '{');
  write_times(&json, &diff->length);
  sct_json_close(&json, '}');
  write_changes(&json, "changes", diff, &diff->changes);
  write_changes(&json, "added", diff, &diff->added);
  write_changes(&json, "removed", diff, &diff->removed);
  write_calls(&json, diff);
  write_progress(&json, diff);
  sct_json_open(&json, "headline", '{');
  for (int side = 0; side < SCT_SIDES; side++)
    sct_json_string(&json, side_keys[side], diff->headlines[side]);
  sct_json_close(&json, '}');
  write_quantities(&json, "efficiency", diff, SCT_OF_FACTOR, true);
  write_quantities(&json, "timer_efficiency", diff, SCT_OF_FACTOR, false);
  write_quantities(&json, "operations", diff, SCT_OF_OPERATION, false);
  write_quantities(&json, "metrics", diff, SCT_OF_TIMER_METRIC, false);
  write_quantities(&json, "rank_metrics", diff, SCT_OF_RANK_METRIC, true);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) write_code(&json, diff, kind);
  write_differences(&json, "attributes", diff, false);
  write_differences(&json, "run", diff, true);
  sct_json_open(&json, "notes", '[');
  SCT_EACH (note, diff->notes) sct_json_string(&json, NULL, *note);
  sct_json_close(&json, ']');
  sct_json_close(&json, '}');
}
