#include "report/compare/join.h"

#include "report/of_run.h"

#include <string.h>

/* Runs of a hybrid program may have one rank or one thread, and so a smaller tree of factors. */
static void fill_tables(struct sct_join *join) {
  bool several_ranks = false;
  for (size_t run = 0; run < join->match.runs; run++) {
    struct sct_factor_tree own = sct_factor_tree_of(join->runs[run].profile);
    if (own.count > join->factors.count) join->factors = own;
    several_ranks |= join->runs[run].profile->run.ranks > 1;
  }
  for (size_t run = 0; run < join->match.runs; run++) {
    struct sct_diagnosis diagnosis = sct_diagnose(join->runs[run].profile, NULL);
    struct sct_source source = sct_source_of(join->runs[run].profile, &diagnosis);
    source.compared = true;
    source.several_ranks = several_ranks;
    source.factors = join->factors;
    source.reference = join->runs->profile;
    join->reports[run] = sct_tables_of(&source);
    sct_add_words(join->reports[run], SCT_VERDICT, "%s", diagnosis.verdict.text);
    free((void *)source.timers.at);
    sct_diagnosis_free(&diagnosis);
  }
}

static int name_number(struct sct_join *join, const char *name) {
  return name ? sct_names_add(&join->names, name) : -1;
}

/* All the rests of a timer count as one row, without a key. */
static int row_number(struct sct_join *join, size_t table, int timer,
                      const struct sct_table_row *row) {
  uint64_t place = sct_map_pair((int)table, timer),
           name = row ? sct_map_pair(name_number(join, row->parent), name_number(join, row->key))
                      : sct_map_pair(-2, -2);
  int number = sct_map_get(&join->rows, place, name);
  if (number < 0) sct_map_put(&join->rows, place, name, number = (int)join->rows.count);
  return number;
}

static struct sct_point *point_of(struct sct_join *join, struct sct_series like, size_t run) {
  int column = name_number(join, like.column->key),
      index = sct_map_get(&join->cells, (uint64_t)like.row_number, (uint64_t)column);
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the map holds only series that exist. */
  if (index >= 0) return &join->series.at[index].points[run];
  like.points = sct_alloc(join->match.runs, sizeof *like.points);
  for (size_t i = 0; i < join->match.runs; i++) like.points[i].value = NAN;
  sct_map_put(&join->cells, (uint64_t)like.row_number, (uint64_t)column, (int)join->series.count);
  *SCT_PUSH(join->series) = like;
  return &like.points[run];
}

/* Several paths of a run may stand for one timer, and the column says which of them count. */
static bool counts(const struct sct_join *join, size_t run, const struct sct_series *series) {
  int path = series->row->path,
      longest = path < 0 ? -1 : join->match.readings[run][series->timer].path;
  if (longest < 0 || series->column->flags & (SCT_ADDS | SCT_TAKES_LARGEST)) return true;
  const struct sct_path *paths = join->runs[run].profile->paths.at;
  return series->column->flags & SCT_ADDS_IN_TURN ? paths[path].context == paths[longest].context
                                                  : path == longest;
}

static void add_row(struct sct_join *join, size_t run, size_t table,
                    const struct sct_table_row *row) {
  const struct sct_table *own = join->reports[run]->tables.at[table];
  struct sct_series series = {table, .row = row,
                              .timer = row->path < 0 ? -1 : join->match.keys[run][row->path],
                              .row_number = -1};
  for (size_t i = 0; i < row->cells.count; i++) {
    double value = row->cells.at[i];
    series.column = &own->columns.at[i];
    if (isnan(value) || !(series.column->flags & (SCT_COMPARED | SCT_HIDDEN)) ||
        !counts(join, run, &series))
      continue;
    if (series.row_number < 0)
      series.row_number =
          row_number(join, table, series.timer, row->kind == SCT_REST_ROW ? NULL : row);
    struct sct_point *point = point_of(join, series, run);
    point->value = !point->listed || series.column->flags & SCT_TAKES_LARGEST
                       ? fmax(point->value, value)
                       : point->value + value;
    if (series.column->unit == SCT_IN_SECONDS) point->variance += pow(value * row->uncertainty, 2);
    point->listed = true;
  }
}

/* A run that lacks a row spent no time in it, or at most what its rest can hide. */
static void fill_gaps(struct sct_join *join, struct sct_series *series) {
  for (size_t run = 0; run < join->match.runs; run++) {
    if (series->points[run].listed || !join->reports[run]->tables.at[series->table]->exhaustive)
      continue;
    struct sct_series of_rest = {.row_number =
                                     row_number(join, series->table, series->timer, NULL)};
    const struct sct_series *rest = sct_series_beside(join, &of_rest, series->column->key);
    series->points[run] = (struct sct_point){.variance = rest ? rest->points[run].variance : 0};
  }
}

struct sct_join sct_join_runs(const struct sct_named_run *runs, size_t count) {
  struct sct_join join = {runs, sct_match_runs(runs, count),
                          .reports = sct_alloc(count, sizeof(struct sct_report *))};
  fill_tables(&join);
  for (size_t table = 0; table < join.reports[0]->tables.count; table++)
    for (size_t run = 0; run < count; run++)
      SCT_EACH (row, join.reports[run]->tables.at[table]->rows) add_row(&join, run, table, row);
  SCT_EACH (series, join.series) fill_gaps(&join, series);
  return join;
}

void sct_join_free(struct sct_join *join) {
  SCT_EACH (series, join->series) free(series->points);
  free(join->series.at);
  for (size_t run = 0; run < join->match.runs; run++) sct_report_free(join->reports[run]);
  free((void *)join->reports);
  sct_names_free(&join->names);
  sct_map_free(&join->rows);
  sct_map_free(&join->cells);
  sct_match_free(&join->match);
}

const char *sct_joined_verdict(const struct sct_join *join, size_t run) {
  const struct sct_report *report = join->reports[run];
  return report->paragraphs.at[report->paragraphs.count - 1].text;
}

bool sct_series_is(const struct sct_join *join, const struct sct_series *series, const char *table,
                   const char *column) {
  return series->row->kind != SCT_REST_ROW &&
         strcmp(sct_joined_table(join, series->table)->key, table) == 0 &&
         (!column || strcmp(series->column->key, column) == 0);
}

const struct sct_series *sct_series_beside(const struct sct_join *join,
                                           const struct sct_series *series, const char *column) {
  int index = sct_map_get(&join->cells, (uint64_t)series->row_number,
                          (uint64_t)sct_names_find(&join->names, column));
  return index < 0 ? NULL : &join->series.at[index];
}

struct sct_table *sct_add_series_row(struct sct_report *report, const struct sct_join *join,
                                     const struct sct_series *series, double weight) {
  const struct sct_table *joined = sct_joined_table(join, series->table);
  const char *key = sct_word(report, "%s/%s", joined->key, series->column->key);
  struct sct_table *table = (struct sct_table *)sct_find_table(report, key);
  if (!table)
    table = sct_add_table(report, key,
                          sct_word(report, "%s: %s", joined->title, series->column->heading));
  struct sct_table_row *row = sct_add_row(table, series->timer, series->row->key, weight);
  row->parent = series->row->parent;
  row->prefix = series->row->prefix;
  row->label = series->row->label;
  row->unit = sct_unit_of(series->column, series->row);
  return table;
}
