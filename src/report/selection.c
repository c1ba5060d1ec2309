#include "report/selection.h"

#include <float.h>
#include <string.h>

/* Even rows that are always shown have a limit, as a tree may be thousands of levels deep. */
enum { MOST_ROWS = 100, MOST_SIDE_ROWS = 10 };

static int heaviest_first(const void *left, const void *right) {
  const struct sct_table_row *a = *(const struct sct_table_row *const *)left,
                             *b = *(const struct sct_table_row *const *)right;
  int order = SCT_ORDER(b->weight, a->weight);
  if (!order) order = SCT_ORDER(a->depth, b->depth);
  return order ? order : SCT_ORDER(a, b);
}

static double *weights_of(const struct sct_table *table, bool all) {
  double *weights = sct_alloc(table->rows.count, sizeof *weights);
  if (table->flags & SCT_ONLY_COMPARED) return weights;
  SCT_ARRAY(const struct sct_table_row *) ranked = {0};
  SCT_EACH (row, table->rows) {
    if (all) weights[row - table->rows.at] = SCT_ALWAYS;
    if (!all && row->weight > 0) *SCT_PUSH(ranked) = row;
  }
  SCT_SORT(ranked, heaviest_first);
  for (size_t i = 0; i < ranked.count && i < MOST_ROWS; i++)
    if (i < MOST_SIDE_ROWS || table->flags & SCT_IS_TREE || ranked.at[i]->weight >= SCT_ALWAYS)
      weights[ranked.at[i] - table->rows.at] = ranked.at[i]->weight;
  free((void *)ranked.at);
  return weights;
}

struct sct_selection sct_selection_of(const struct sct_report *report, bool all) {
  struct sct_selection selection = {report, all, DBL_MIN,
                                    sct_alloc(report->tables.count, sizeof(double *))};
  for (size_t i = 0; i < report->tables.count; i++)
    selection.weights[i] = weights_of(report->tables.at[i], all);
  return selection;
}

void sct_selection_free(struct sct_selection *selection) {
  for (size_t i = 0; i < selection->report->tables.count; i++) free(selection->weights[i]);
  free((void *)selection->weights);
}

bool sct_selects_column(const struct sct_selection *selection, size_t table, size_t column) {
  const struct sct_table *own = selection->report->tables.at[table];
  if (own->columns.at[column].flags & (selection->all ? SCT_HIDDEN : SCT_HIDDEN | SCT_ONLY_IN_FULL))
    return false;
  for (size_t row = 0; row < own->rows.count; row++)
    if (sct_selects_row(selection, table, row) && !isnan(sct_cell(&own->rows.at[row], column)))
      return true;
  return false;
}

bool sct_selects_table(const struct sct_selection *selection, size_t table) {
  for (size_t column = 0; column < selection->report->tables.at[table]->columns.count; column++)
    if (sct_selects_column(selection, table, column)) return true;
  return false;
}

static bool selects_mark(const struct sct_selection *selection, size_t table, char mark) {
  const struct sct_table *own = selection->report->tables.at[table];
  SCT_EACH (row, own->rows)
    if (row->marks && strchr(row->marks, mark) &&
        sct_selects_row(selection, table, (size_t)(row - own->rows.at)))
      return true;
  return false;
}

bool sct_selects_paragraph(const struct sct_selection *selection,
                           const struct sct_paragraph *paragraph) {
  if (!*paragraph->text || (!selection->all && paragraph->weight < selection->least)) return false;
  for (size_t i = 0; i < selection->report->tables.count; i++) {
    if (paragraph->table == selection->report->tables.at[i]) return sct_selects_table(selection, i);
    if (paragraph->mark && selects_mark(selection, i, paragraph->mark)) return true;
  }
  return !paragraph->mark;
}
