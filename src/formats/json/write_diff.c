/* The JSON of sct diff. Its members are published, so it picks tables and columns by name. */
#include "formats/comparisons.h"
#include "formats/json/write_parts.h"

#include <string.h>

static const char *const side_keys[SCT_SIDES] = {"old", "new"};

struct writing {
  struct sct_json json;
  const struct sct_diff *diff;
  bool gated;
};

/* A change, and what orders it among those of its list. */
struct entry {
  const struct sct_change *change;
  double weight;
};
typedef SCT_ARRAY(struct entry) entries;

static int heaviest_first(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  int order = SCT_ORDER(b->weight, a->weight);
  if (!order)
    order = SCT_ORDER(a->change->series[SCT_NEW]->timer, b->change->series[SCT_NEW]->timer);
  return order ? order : SCT_ORDER(a->change, b->change);
}

/* A side without it counts as 0. */
static double difference_of(const struct sct_change *change) {
  const double *mean = change->mean;
  return (isnan(mean[SCT_NEW]) ? 0 : mean[SCT_NEW]) - (isnan(mean[SCT_OLD]) ? 0 : mean[SCT_OLD]);
}

/* Times go by their seconds, and other figures of a timer by the share of the run that they
 * concern. */
static double weight_of(const struct sct_diff *diff, const struct sct_change *change,
                        const char *column) {
  const struct sct_series *series = change->series[SCT_NEW];
  double size = fabs(difference_of(change));
  if (series->timer < 0) return 0;
  if (column || size == 0) return size;
  bool is_factor = series->column->unit == SCT_AS_EFFICIENCY;
  return sct_largest_share(diff, series->timer) *
         (is_factor ? size : size / fmax(fabs(change->mean[SCT_OLD]), fabs(change->mean[SCT_NEW])));
}

/* A row that has moved is listed where it was and where it is. Free `at`. */
static entries entries_of(const struct sct_diff *diff, const char *table, const char *column) {
  entries list = {0};
  for (const struct sct_change *change = diff->changes.at;
       change < diff->changes.at + diff->join.series.count; change++)
    if (sct_series_is(&diff->join, change->series[SCT_NEW], table, column))
      *SCT_PUSH(list) = (struct entry){change, weight_of(diff, change, column)};
  SCT_SORT(list, heaviest_first);
  return list;
}

static void open_entry(struct writing *to, const struct sct_change *change) {
  int timer = change->series[SCT_NEW]->timer;
  sct_json_open(&to->json, NULL, '{');
  if (timer >= 0) sct_json_path(&to->json, &to->diff->join.match.timers, timer);
}

static void write_means(struct sct_json *json, const struct sct_change *change) {
  for (int side = 0; side < SCT_SIDES; side++)
    sct_json_number(json, side_keys[side], change->mean[side]);
}

static void write_noise(struct sct_json *json, const struct sct_change *change) {
  sct_json_number(json, "noise", change->noise);
  if (isnan(change->noise))
    sct_json_string(json, "significant", NULL);
  else
    sct_json_boolean(json, "significant", !change->within_noise);
}

static void write_times(struct writing *to, const struct sct_change *change) {
  double seconds = difference_of(change), share = 0;
  for (int side = 0; side < SCT_SIDES; side++)
    share = fmax(share, change->mean[side] / to->diff->length->mean[side]);
  write_means(&to->json, change);
  sct_json_number(&to->json, "seconds", seconds);
  sct_json_number(&to->json, "percent", seconds == 0 ? 0 : 100 * (seconds / change->mean[SCT_OLD]));
  sct_json_number(&to->json, "share", share);
  write_noise(&to->json, change);
}

static void write_timers(struct writing *to, const char *key, const entries *timers, bool in_old,
                         bool in_new) {
  sct_json_open(&to->json, key, '[');
  SCT_EACH (entry, *timers) {
    const struct sct_change *change = entry->change;
    if (!sct_is_time_of_timer(to->diff, change) || !change->listed[SCT_OLD] == in_old ||
        !change->listed[SCT_NEW] == in_new)
      continue;
    open_entry(to, change);
    write_times(to, change);
    sct_json_boolean(&to->json, "fails", change->fails);
    sct_json_close(&to->json, '}');
  }
  sct_json_close(&to->json, ']');
}

static void write_calls(struct writing *to, const entries *timers) {
  sct_json_open(&to->json, "calls", '[');
  SCT_EACH (entry, *timers) {
    struct sct_change calls = sct_change_beside(to->diff, entry->change, "published_calls");
    if (!(fabs(calls.fraction) > 1e-12)) continue;
    open_entry(to, entry->change);
    write_means(&to->json, &calls);
    sct_json_close(&to->json, '}');
  }
  sct_json_close(&to->json, ']');
}

static void write_progress(struct writing *to) {
  static const char *const rates[] = {"per_second", "per_second_after_first"};
  struct sct_json *json = &to->json;
  entries units = entries_of(to->diff, "throughput", rates[0]);
  sct_json_open(json, "progress", '[');
  SCT_EACH (unit, units) {
    open_entry(to, unit->change);
    sct_json_string(json, "unit", unit->change->series[SCT_NEW]->row->key);
    for (size_t i = 0; i < SCT_LENGTH(rates); i++) {
      struct sct_change rate = sct_change_beside(to->diff, unit->change, rates[i]);
      sct_json_open(json, rates[i], '{');
      write_means(json, &rate);
      sct_json_number(json, "percent", 100 * rate.fraction);
      write_noise(json, &rate);
      if (to->gated)
        sct_json_boolean(
            json, "fails",
            rate.series[SCT_NEW] &&
                to->diff->changes.at[rate.series[SCT_NEW] - to->diff->join.series.at].fails);
      sct_json_close(json, '}');
    }
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  free(units.at);
}

/* The other lists. Their entries are named by their row, or without `column` by their column. */
static const struct list {
  const char *key, *table, *column;
  bool has_unit, needs_both_sides;
  const char *max, *calls_key; /* the column for "max", and the key for the calls */
} lists[] = {
    {"efficiency", "efficiency", .column = "efficiency"},
    {"timer_efficiency", .table = "timer_efficiency"},
    {"operations", "operations", "published", true, .calls_key = "calls"},
    {"metrics", "metrics", .has_unit = true},
    {"rank_metrics", "resources", "mean", true, .max = "max"},
    {"functions", "functions", "published", false, true, "published_max", "samples"},
    {"sites", "sites", "published", false, true, "published_max", "calls"},
    {"regions", "regions", "published", false, true, "published_max", "calls"},
    {"kernels", "kernels", "published", false, true, "published_max", "calls"},
};

static void write_beside(struct writing *to, const struct sct_change *change, const char *key,
                         const char *column) {
  if (!key || !column) return;
  struct sct_change beside = sct_change_beside(to->diff, change, column);
  if (!beside.series[SCT_NEW]) return;
  sct_json_open(&to->json, key, '{');
  write_means(&to->json, &beside);
  sct_json_close(&to->json, '}');
}

static void write_entry(struct writing *to, const struct list *list,
                        const struct sct_change *change) {
  struct sct_json *json = &to->json;
  const struct sct_series *series = change->series[SCT_NEW];
  const char *name = list->column ? series->row->key : series->column->key,
             *symbol = sct_unit_of(series->column, series->row).symbol;
  open_entry(to, change);
  /* The column of a metric is "metric:NAME" or "counter:NAME". */
  sct_json_string(json, "name", !list->column && list->has_unit ? strchr(name, ':') + 1 : name);
  if (series->row->parent) sct_json_string(json, "operation", series->row->parent);
  if (list->has_unit) sct_json_string(json, "unit", symbol ? symbol : "s");
  write_means(json, change);
  sct_json_number(json, "change", change->amount);
  write_noise(json, change);
  write_beside(to, change, "max", list->max);
  write_beside(to, change, list->calls_key, "published_calls");
  write_beside(to, change, "bytes", "published_bytes");
  sct_json_close(json, '}');
}

static void write_list(struct writing *to, const struct list *list) {
  entries all = entries_of(to->diff, list->table, list->column);
  sct_json_open(&to->json, list->key, '[');
  SCT_EACH (entry, all)
    if (!list->needs_both_sides || !isnan(entry->change->amount))
      write_entry(to, list, entry->change);
  sct_json_close(&to->json, ']');
  free(all.at);
}

static void write_differences(struct writing *to, const char *key, bool of_run) {
  struct sct_json *json = &to->json;
  sct_json_open(json, key, '{');
  SCT_EACH (difference, to->diff->differences) {
    if (difference->of_run != of_run) continue;
    sct_json_open(json, difference->key, '{');
    for (int side = 0; side < SCT_SIDES; side++)
      sct_json_string(json, side_keys[side], difference->values[side]);
    sct_json_close(json, '}');
  }
  sct_json_close(json, '}');
}

void sct_write_diff_json(const struct sct_diff *diff, bool gated, FILE *out) {
  struct writing to = {{.out = out, .lined_depth = 2}, diff, gated};
  struct sct_json *json = &to.json;
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "format", "sct-diff");
  sct_json_integer(json, "version", 1);
  const struct sct_named_run *run = diff->join.runs;
  for (int side = 0; side < SCT_SIDES; side++) {
    sct_json_open(json, side_keys[side], '[');
    for (size_t i = 0; i < diff->counts[side]; i++) sct_json_string(json, NULL, run++->file);
    sct_json_close(json, ']');
  }
  bool failed = false;
  SCT_EACH (change, diff->changes) failed |= change->fails;
  sct_json_boolean(json, "failed", failed);
  sct_json_open(json, "length", '{');
  write_times(&to, diff->length);
  if (gated) sct_json_boolean(json, "fails", diff->length->fails);
  sct_json_close(json, '}');
  entries timers = entries_of(diff, "timers", "published_max");
  write_timers(&to, "changes", &timers, true, true);
  write_timers(&to, "added", &timers, false, true);
  write_timers(&to, "removed", &timers, true, false);
  write_calls(&to, &timers);
  free(timers.at);
  write_progress(&to);
  sct_json_open(json, "headline", '{');
  for (int side = 0; side < SCT_SIDES; side++)
    sct_json_string(json, side_keys[side], diff->headlines[side]);
  sct_json_close(json, '}');
  for (size_t i = 0; i < SCT_LENGTH(lists); i++) write_list(&to, &lists[i]);
  write_differences(&to, "attributes", false);
  write_differences(&to, "run", true);
  sct_json_open(json, "notes", '[');
  SCT_EACH (paragraph, diff->report->paragraphs)
    if (paragraph->place == SCT_CAVEAT) sct_json_string(json, NULL, paragraph->text);
  sct_json_close(json, ']');
  sct_json_close(json, '}');
}
