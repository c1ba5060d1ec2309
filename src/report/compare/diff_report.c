/* A diff for people. It knows no table by name: each column that is compared becomes a table. */
#include "report/compare/diff.h"

/* Of the run. A smaller change is left to --all, and is not called slower or faster. */
static const double LEAST_SHARE = 0.005;
/* So much less than a timer's time weighs that of code in it, and any other figure. */
static const double OF_CODE = 0.5, OF_OTHERS = 0.1;
static const double NEARLY_ALL = 0.8;

static const struct sct_column
    old_column = {"old", "Old", SCT_IN_ROWS_UNIT, .help = "The mean of the old runs."},
    new_column = {"new", "New", SCT_IN_ROWS_UNIT, .help = "The mean of the new runs."},
    amount_column = {"change", "Change", SCT_IN_ROWS_UNIT, .help = "New less old.", SCT_SIGNED},
    fraction_column = {"percent", "%", SCT_IN_PERCENT, .help = "The change, over the old value.",
                       SCT_SIGNED},
    noise_column = {"noise", "+/- (95%)", SCT_IN_ROWS_UNIT,
                    .help = "A smaller change is noise, from run to run or from sampling."},
    word_column = {"verdict", "", SCT_AS_TEXT, .help = "What has become of it."};

struct entry {
  const struct sct_change *change;
  double share, weight;
};

static bool is_timer(const struct sct_diff *diff, const struct sct_series *series) {
  return !series->row->key && sct_joined_table(&diff->join, series->table)->flags & SCT_IN_TREE;
}

static enum sct_unit_kind kind_of(const struct sct_series *series) {
  return sct_unit_of(series->column, series->row).kind;
}

/* The part of the run that a change concerns; NAN if only one side has measured it. */
static double share_of(const struct sct_diff *diff, const struct sct_change *change) {
  const struct sct_series *series = change->series[SCT_NEW];
  const double *mean = change->mean;
  double size = fabs(change->amount), of_timer = sct_largest_share(diff, series->timer);
  /* A timer that a side lacks took no time there. */
  bool lone_timer =
      isnan(size) && is_timer(diff, series) && !sct_series_is_of_program(&diff->join, series);
  if (kind_of(series) == SCT_IN_SECONDS)
    return (lone_timer ? fmax(mean[SCT_OLD], mean[SCT_NEW]) : size) /
           fmax(diff->length->mean[SCT_OLD], diff->length->mean[SCT_NEW]);
  if (size == 0 || kind_of(series) == SCT_AS_EFFICIENCY) return of_timer * size;
  return of_timer * size / fmax(fabs(mean[SCT_OLD]), fabs(mean[SCT_NEW]));
}

static bool has_moved(const struct sct_change *change) {
  return change->series[SCT_OLD] != change->series[SCT_NEW];
}

static double weight_of(const struct sct_diff *diff, const struct sct_change *change,
                        double share) {
  const struct sct_series *series = change->series[SCT_NEW];
  if (change->fails || kind_of(series) == SCT_AS_PROGRESS) return SCT_ALWAYS;
  bool in_tree = sct_joined_table(&diff->join, series->table)->flags & SCT_IN_TREE &&
                 kind_of(series) == SCT_IN_SECONDS;
  /* That time has moved is news even where its amount is the same. */
  if (in_tree && has_moved(change))
    share = fmax(share, OF_OTHERS * change->mean[SCT_NEW] / diff->length->mean[SCT_NEW]);
  if (share < LEAST_SHARE) return 0;
  double importance = in_tree && is_timer(diff, series)              ? 1
                      : in_tree || series->row->weight >= SCT_ALWAYS ? OF_CODE
                                                                     : OF_OTHERS;
  return fmin(share, 0.9) * importance * (change->within_noise ? OF_OTHERS : 1);
}

static const char *word_for(struct sct_report *report, const struct entry *entry) {
  const struct sct_change *change = entry->change;
  enum sct_unit_kind kind = kind_of(change->series[SCT_NEW]);
  bool judged = kind == SCT_AS_PROGRESS ? change->amount != 0
                                        : kind == SCT_IN_SECONDS && entry->share >= LEAST_SHARE &&
                                              change->series[SCT_NEW]->timer >= 0;
  const char *word = change->within_noise && !has_moved(change)         ? "noise"
                     : !change->listed[SCT_OLD]                         ? "new"
                     : !change->listed[SCT_NEW]                         ? "gone"
                     : !judged || change->within_noise                  ? ""
                     : (change->amount > 0) == (kind == SCT_IN_SECONDS) ? "slower"
                                                                        : "faster";
  return sct_word(report, "%s%s%s%s", has_moved(change) ? "moved" : "",
                  has_moved(change) && *word ? ", " : "", word, change->fails ? ": FAILS" : "");
}

/* By table, and in each the heaviest first. The rows of the whole run keep their order. */
static int order_entries(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  const struct sct_series *one = a->change->series[SCT_NEW], *other = b->change->series[SCT_NEW];
  int order = SCT_ORDER(one->table, other->table);
  if (!order)
    order = SCT_ORDER(kind_of(other) == SCT_IN_SECONDS, kind_of(one) == SCT_IN_SECONDS) *
            (one->timer >= 0);
  if (!order && one->timer >= 0) order = SCT_ORDER(b->weight, a->weight);
  if (!order && one->timer >= 0) order = SCT_ORDER(b->share, a->share);
  return order ? order : SCT_ORDER(a->change, b->change);
}

typedef SCT_ARRAY(struct entry) entry_list;

static uint64_t row_hash(const struct sct_series *series, const char *key) {
  return sct_hash_pair(sct_hash_text(key), sct_hash_text(series->column->key));
}

/* A row whose change is nearly all that of one child only repeats it, and is left to --all. */
static void pass_over_parents(entry_list *entries) {
  struct sct_map by_key = {0};
  SCT_EACH (entry, *entries) {
    const struct sct_series *series = entry->change->series[SCT_NEW];
    if (series->row->key)
      sct_map_put(&by_key, sct_map_pair((int)series->table, series->timer),
                  row_hash(series, series->row->key), (int)(entry - entries->at));
  }
  SCT_EACH (entry, *entries) {
    const struct sct_series *series = entry->change->series[SCT_NEW];
    int parent = series->row->parent
                     ? sct_map_get(&by_key, sct_map_pair((int)series->table, series->timer),
                                   row_hash(series, series->row->parent))
                     : -1;
    if (parent >= 0 && entry->change->amount / entries->at[parent].change->amount >= NEARLY_ALL)
      entries->at[parent].weight = 0;
  }
  sct_map_free(&by_key);
}

static void add_changes(struct sct_diff *diff) {
  entry_list entries = {0};
  SCT_EACH (change, diff->changes) {
    const struct sct_series *series = change->series[SCT_NEW];
    if (series->column->flags & SCT_HIDDEN || series->row->kind == SCT_REST_ROW || change->replaced)
      continue;
    double share = share_of(diff, change);
    bool is_news = share > 0 || (has_moved(change) && kind_of(series) == SCT_IN_SECONDS) ||
                   kind_of(series) == SCT_AS_PROGRESS;
    if (is_news) *SCT_PUSH(entries) = (struct entry){change, share, weight_of(diff, change, share)};
  }
  pass_over_parents(&entries);
  SCT_SORT(entries, order_entries);
  SCT_EACH (entry, entries) {
    const struct sct_change *change = entry->change;
    struct sct_table *table =
        sct_add_series_row(diff->report, &diff->join, change->series[SCT_NEW], entry->weight);
    bool in_points = kind_of(change->series[SCT_NEW]) == SCT_AS_EFFICIENCY;
    sct_put(table, old_column, change->mean[SCT_OLD]);
    sct_put(table, new_column, change->mean[SCT_NEW]);
    sct_put(table, amount_column, change->amount);
    sct_put(table, fraction_column, in_points ? NAN : change->fraction);
    sct_put(table, noise_column, change->noise > 0 ? change->noise : NAN);
    sct_put_text(table, word_column, word_for(diff->report, entry));
  }
  free(entries.at);
}

static void add_differences(struct sct_diff *diff) {
  static const struct sct_column columns[SCT_SIDES] = {
      {"old", "Old", SCT_AS_TEXT, .help = "In the old runs."},
      {"new", "New", SCT_AS_TEXT, .help = "In the new runs."}};
  struct sct_table *table = sct_add_table(diff->report, "differences", "The runs differ in");
  SCT_EACH (difference, diff->differences) {
    sct_add_row(table, -1, difference->key, 0.5);
    for (int side = 0; side < SCT_SIDES; side++)
      sct_put_text(table, columns[side],
                   difference->values[side] ? difference->values[side] : "(not set)");
  }
}

static const char *side_text(struct sct_report *report, const struct sct_named_run *runs,
                             size_t count) {
  if (count == 1) return runs->file;
  return sct_word(report, "%zu runs (%s %s %s)", count, runs->file, count > 2 ? "to" : "and",
                  runs[count - 1].file);
}

void sct_fill_diff_report(struct sct_diff *diff) {
  struct sct_report *report = diff->report;
  const struct sct_named_run *runs = diff->join.runs;
  const struct sct_change *length = diff->length;
  report->title =
      sct_word(report, "SCT diff from %s to %s", side_text(report, runs, diff->counts[SCT_OLD]),
               side_text(report, runs + diff->counts[SCT_OLD], diff->counts[SCT_NEW]));
  sct_add_words(
      report, SCT_VERDICT, "The run went from %s to %s (%s)%s.",
      sct_duration(length->mean[SCT_OLD]).text, sct_duration(length->mean[SCT_NEW]).text,
      sct_cell_text((struct sct_unit){.kind = SCT_IN_PERCENT}, SCT_SIGNED, length->fraction).text,
      isnan(length->noise)   ? ""
      : length->within_noise ? ", which is within the noise"
                             : ", which is a real change");
  sct_add_paragraph(report, SCT_REMARK, 0.2, sct_format("Old: %s", diff->headlines[SCT_OLD]));
  sct_add_paragraph(report, SCT_REMARK, 0.2, sct_format("New: %s", diff->headlines[SCT_NEW]));
  add_changes(diff);
  add_differences(diff);
}
