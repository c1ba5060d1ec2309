/* The part of a report that a view shows: all that is for people, or only what weighs most. */
#ifndef SCT_REPORT_SELECTION_H
#define SCT_REPORT_SELECTION_H

#include "report/report.h"

struct sct_selection {
  const struct sct_report *report;
  bool all;
  double least;     /* the weight that a row or a paragraph needs; the caller may raise it */
  double **weights; /* by table and row; 0 past the most that one table may show */
};

struct sct_selection sct_selection_of(const struct sct_report *report, bool all);
void sct_selection_free(struct sct_selection *selection);

/* `table` is an index of the report's tables. */
static inline bool sct_selects_row(const struct sct_selection *selection, size_t table,
                                   size_t row) {
  return selection->weights[table][row] >= selection->least;
}
bool sct_selects_table(const struct sct_selection *selection, size_t table);
/* False too if no row that is selected has a cell in it. */
bool sct_selects_column(const struct sct_selection *selection, size_t table, size_t column);
bool sct_selects_paragraph(const struct sct_selection *selection,
                           const struct sct_paragraph *paragraph);

#endif
