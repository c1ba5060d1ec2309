#include "report/compare/diff.h"

#include "analysis/efficiency/figures.h"

#include <string.h>

struct sct_change sct_change_beside(const struct sct_diff *diff, const struct sct_change *change,
                                    const char *column) {
  return sct_change_of(sct_series_beside(&diff->join, change->series[SCT_OLD], column),
                       sct_series_beside(&diff->join, change->series[SCT_NEW], column),
                       diff->counts);
}

bool sct_is_time_of_timer(const struct sct_diff *diff, const struct sct_change *change) {
  const struct sct_series *series = change->series[SCT_NEW];
  return sct_series_is(&diff->join, series, "timers", "published_max") &&
         !(sct_series_is_of_program(&diff->join, series) && isnan(change->amount));
}

double sct_largest_share(const struct sct_diff *diff, int timer) {
  double share = timer < 0;
  for (size_t run = 0; timer >= 0 && run < diff->join.match.runs; run++)
    share = fmax(share, diff->join.match.readings[run][timer].time /
                            diff->length->mean[run < diff->counts[SCT_OLD] ? SCT_OLD : SCT_NEW]);
  return share;
}

/* What a row is called, wherever it stands. */
static uint64_t name_of(const struct sct_diff *diff, const struct sct_series *series) {
  const struct sct_table_row *row = series->row;
  return sct_hash_pair(
      sct_hash_text(row->key ? row->key : diff->join.match.timers.paths.at[series->timer].name),
      sct_hash_text(row->parent ? row->parent : ""));
}

/* A row has moved if one side has it under one timer and the other under another, and no further
 * row of its name has come or gone. A new timer around the others moves them all. */
static void follow_moved_rows(struct sct_diff *diff) {
  enum { AMBIGUOUS = INT32_MAX };
  struct sct_map lone[SCT_SIDES] = {{0}};
  size_t count = diff->changes.count;
  for (int pass = 0; pass < 2; pass++)
    for (size_t i = 0; i < count; i++) {
      struct sct_change change = diff->changes.at[i];
      const struct sct_series *series = change.series[SCT_NEW];
      if (series->timer < 0 || series->row->kind == SCT_REST_ROW ||
          (change.listed[SCT_OLD] && change.listed[SCT_NEW]))
        continue;
      int side = change.listed[SCT_OLD] ? SCT_OLD : SCT_NEW;
      uint64_t name = name_of(diff, series),
               cell = sct_hash_pair(series->table, sct_hash_text(series->column->key));
      int same = sct_map_get(&lone[side], name, cell),
          gone = sct_map_get(&lone[SCT_OLD], name, cell);
      if (pass == 0) sct_map_put(&lone[side], name, cell, same < 0 ? (int)i : AMBIGUOUS);
      if (pass == 0 || side == SCT_OLD || same == AMBIGUOUS || gone == AMBIGUOUS || gone < 0)
        continue;
      diff->changes.at[i].replaced = diff->changes.at[gone].replaced = true;
      change = sct_change_of(diff->changes.at[gone].series[SCT_OLD], series, diff->counts);
      *SCT_PUSH(diff->changes) = change;
    }
  for (int side = 0; side < SCT_SIDES; side++) sct_map_free(&lone[side]);
}

/* Says what only one side has measured, where that would look like time that came or went. */
static void add_caveats(struct sct_diff *diff) {
  static const char *const side_names[] = {"old", "new"};
  const struct sct_join *join = &diff->join;
  sct_add_match_caveats(diff->report, &join->match, join->runs);
  size_t noted = SIZE_MAX;
  SCT_EACH (change, diff->changes) {
    const struct sct_series *series = change->series[SCT_NEW];
    int side = change->listed[SCT_OLD] ? SCT_OLD : SCT_NEW;
    const struct sct_table *table =
        join->reports[side == SCT_OLD ? 0 : diff->counts[SCT_OLD]]->tables.at[series->table];
    if (!isnan(change->amount) || series->table == noted || series->timer < 0) continue;
    if (sct_series_is(join, series, "timers", "published_max") &&
        sct_series_is_of_program(join, series))
      sct_add_words(
          diff->report, SCT_CAVEAT,
          "Only the %s side was measured with libsct-intercept, so the timer " SCT_PROGRAM_TIMER
          " is left out.",
          side_names[side]);
    if (!table->exhaustive) continue;
    sct_add_words(diff->report, SCT_CAVEAT,
                  "Only the %s side has the table '%s', so it is left out.", side_names[side],
                  table->title);
    noted = series->table;
  }
}

static int order_by_length(const void *left, const void *right) {
  const struct sct_named_run *a = *(const struct sct_named_run *const *)left,
                             *b = *(const struct sct_named_run *const *)right;
  int order = SCT_ORDER(sct_run_length(a->profile), sct_run_length(b->profile));
  return order ? order : strcmp(a->file, b->file);
}

/* The run of median length speaks for its side, as one that was disturbed would mislead. */
static const char *headline_of(const struct sct_join *join, size_t first, size_t count) {
  SCT_ARRAY(const struct sct_named_run *) sorted = {0};
  for (size_t i = 0; i < count; i++) *SCT_PUSH(sorted) = &join->runs[first + i];
  SCT_SORT(sorted, order_by_length);
  size_t median = sorted.count ? (size_t)(sorted.at[(count - 1) / 2] - join->runs) : first;
  free((void *)sorted.at);
  return sct_joined_verdict(join, median);
}

struct sct_diff *sct_diff_of(const struct sct_named_run *runs, size_t old_count, size_t new_count) {
  struct sct_diff *diff = sct_alloc(1, sizeof *diff);
  *diff = (struct sct_diff){sct_join_runs(runs, old_count + new_count),
                            .counts = {old_count, new_count}};
  diff->report = sct_report_new(&diff->join.match.timers);
  SCT_EACH (series, diff->join.series)
    *SCT_PUSH(diff->changes) = sct_change_of(series, series, diff->counts);
  add_caveats(diff);
  follow_moved_rows(diff);
  SCT_EACH (change, diff->changes)
    if (sct_series_is(&diff->join, change->series[SCT_NEW], "length", NULL)) diff->length = change;
  diff->differences = sct_differences_of(runs, diff->counts);
  diff->headlines[SCT_OLD] = headline_of(&diff->join, 0, old_count);
  diff->headlines[SCT_NEW] = headline_of(&diff->join, old_count, new_count);
  return diff;
}

void sct_diff_free(struct sct_diff *diff) {
  SCT_EACH (difference, diff->differences)
    for (int side = 0; side < SCT_SIDES; side++) free(difference->values[side]);
  free(diff->differences.at);
  free(diff->changes.at);
  sct_report_free(diff->report);
  sct_join_free(&diff->join);
  free(diff);
}
