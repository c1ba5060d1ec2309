/* A report's tables as one CSV file, with a line for each cell. */
#include "base/csv.h"
#include "formats/layouts.h"
#include "profile/select.h"
#include "report/selection.h"

static void write_row(FILE *out, const struct sct_table *table, const struct sct_table_row *row,
                      const bool *shown) {
  const struct sct_report *report = table->report;
  char *label = sct_row_label(table, row),
       *timer = row->path < 0 ? NULL : sct_path_label(report->timers, row->path, SCT_MAX_DEPTH + 1);
  for (size_t i = 0; i < row->cells.count; i++) {
    if (!shown[i] || isnan(row->cells.at[i])) continue;
    struct sct_unit unit = sct_unit_of(&table->columns.at[i], row);
    sct_csv_text(out, table->key);
    sct_csv_next_text(out, timer);
    sct_csv_next_text(out, label);
    sct_csv_next_text(out, table->columns.at[i].key);
    if (unit.kind == SCT_AS_TEXT)
      sct_csv_next_text(out, sct_word_of_cell(report, row->cells.at[i]));
    else
      sct_csv_next_numbers(out, &row->cells.at[i], 1);
    sct_csv_next_text(out, unit.kind == SCT_IN_SECONDS  ? "s"
                           : unit.kind == SCT_AS_AMOUNT ? unit.symbol
                                                        : NULL);
    putc('\n', out);
  }
  free(timer);
  free(label);
}

void sct_lay_out_csv(const struct sct_report *report, FILE *out) {
  struct sct_selection selection = sct_selection_of(report, true);
  fputs("table,timer,row,column,value,unit\n", out);
  for (size_t number = 0; number < report->tables.count; number++) {
    const struct sct_table *table = report->tables.at[number];
    bool *shown = sct_alloc(table->columns.count, sizeof *shown);
    for (size_t i = 0; i < table->columns.count; i++)
      shown[i] = sct_selects_column(&selection, number, i);
    SCT_EACH (row, table->rows) write_row(out, table, row, shown);
    free(shown);
  }
  sct_selection_free(&selection);
}
