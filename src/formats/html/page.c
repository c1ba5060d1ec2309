#include "formats/html/page.h"

#include "formats/layouts.h"
#include "report/selection.h"

#include <string.h>

static const char placeholder[] = "\"DATA\"";

void sct_page_number(struct sct_json *json, const char *key, double number) {
  char rounded[32];
  snprintf(rounded, sizeof rounded, "%.5e", number);
  /* The page rounds once more. From a last digit of 5 it might go the other way than the text
   * formats do, so such a number stays whole. */
  size_t end = strcspn(rounded, "e");
  while (end > 1 && (rounded[end - 1] == '0' || rounded[end - 1] == '.')) end--;
  sct_json_number(json, key, rounded[end - 1] == '5' ? number : strtod(rounded, NULL));
}

static void print_unit(struct sct_json *json, struct sct_unit unit) {
  static const char *const kinds[SCT_UNIT_KINDS] = {
      [SCT_IN_SECONDS] = "seconds",       [SCT_IN_PERCENT] = "percent",
      [SCT_AS_EFFICIENCY] = "efficiency", [SCT_AS_IMBALANCE] = "imbalance",
      [SCT_AS_CALLS] = "calls",           [SCT_AS_ID] = "id",
      [SCT_AS_RATIO] = "ratio",           [SCT_AS_AMOUNT] = "amount",
      [SCT_AS_PROGRESS] = "progress",     [SCT_AS_TEXT] = "text",
      [SCT_IN_ROWS_UNIT] = "row"};
  sct_json_string(json, "unit", kinds[unit.kind]);
  if (unit.symbol) sct_json_string(json, "symbol", unit.symbol);
}

static void print_column(struct sct_json *json, const struct sct_column *column) {
  int flags = column->flags;
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "heading", column->heading);
  sct_json_string(json, "help", column->help);
  print_unit(json, (struct sct_unit){column->unit, column->symbol});
  if (flags & SCT_SIGNED) sct_json_boolean(json, "signed", true);
  if (flags & (SCT_CHART_X | SCT_CHART_Y | SCT_CHART_IDEAL))
    sct_json_string(json, "chart", flags & SCT_CHART_X ? "x" : flags & SCT_CHART_Y ? "y" : "ideal");
  sct_json_close(json, '}');
}

static void print_row(struct sct_json *json, const struct sct_table *table,
                      const struct sct_table_row *row, const bool *shown) {
  char *label = sct_row_label(table, row), *timer = sct_row_timer(table, row);
  sct_json_string(json, "label", label);
  if (*timer) sct_json_string(json, "within", timer);
  if (row->path >= 0) sct_json_integer(json, "timer", row->path);
  if (row->marks) sct_json_string(json, "marks", row->marks);
  if (row->depth) sct_json_integer(json, "depth", row->depth);
  if (row->kind == SCT_HEADING_ROW || row->kind == SCT_CODE_ROW)
    sct_json_string(json, "kind", row->kind == SCT_CODE_ROW ? "code" : "heading");
  if (row->unit.kind != SCT_IN_SECONDS) print_unit(json, row->unit);
  sct_json_open(json, "cells", '[');
  for (size_t i = 0; i < row->cells.count; i++) {
    double cell = row->cells.at[i];
    if (!shown[i]) continue;
    if (table->columns.at[i].unit == SCT_AS_TEXT)
      sct_json_string(json, NULL, sct_word_of_cell(table->report, cell));
    else if (cell == floor(cell) || fabs(cell) >= 1e4) /* which is shown with all its digits */
      sct_json_number(json, NULL, cell);
    else
      sct_page_number(json, NULL, cell);
  }
  sct_json_close(json, ']');
  free(timer);
  free(label);
}

static void print_table(struct sct_json *json, const struct sct_selection *selection,
                        size_t number) {
  const struct sct_table *table = selection->report->tables.at[number];
  bool *shown = sct_alloc(table->columns.count, sizeof *shown);
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "key", table->key);
  sct_json_string(json, "title", table->title);
  sct_json_boolean(json, "isTree", table->flags & SCT_IS_TREE);
  json->lined_depth += 2;
  sct_json_open(json, "columns", '[');
  for (size_t i = 0; i < table->columns.count; i++)
    if ((shown[i] = sct_selects_column(selection, number, i)))
      print_column(json, &table->columns.at[i]);
  sct_json_close(json, ']');
  SCT_JSON_EACH(json, "rows", row, table->rows) { print_row(json, table, row, shown); }
  json->lined_depth -= 2;
  sct_json_close(json, '}');
  free(shown);
}

struct sct_json sct_page_begin(const struct sct_report *report, FILE *out) {
  static const char *const places[SCT_PLACES] = {"facts",   "caveats",   "verdict", "advice",
                                                 "remarks", "footnotes", "outcome"};
  struct sct_selection selection = sct_selection_of(report, true);
  struct sct_json json = {.out = out, .lined_depth = 2};
  fwrite(sct_page_template, 1, (size_t)(strstr(sct_page_template, placeholder) - sct_page_template),
         out);
  sct_json_open(&json, NULL, '{');
  sct_json_string(&json, "title", report->title);
  sct_json_open(&json, "paragraphs", '[');
  SCT_EACH (paragraph, report->paragraphs) {
    if (!sct_selects_paragraph(&selection, paragraph)) continue;
    sct_json_open(&json, NULL, '{');
    sct_json_string(&json, "place", places[paragraph->place]);
    sct_json_string(&json, "text", paragraph->text);
    if (paragraph->path >= 0) sct_json_integer(&json, "timer", paragraph->path);
    sct_json_close(&json, '}');
  }
  sct_json_close(&json, ']');
  sct_json_open(&json, "tables", '[');
  for (size_t i = 0; i < report->tables.count; i++)
    if (sct_selects_table(&selection, i)) print_table(&json, &selection, i);
  sct_json_close(&json, ']');
  sct_selection_free(&selection);
  return json;
}

void sct_page_end(struct sct_json *json) {
  sct_json_close(json, '}');
  fputs(strstr(sct_page_template, placeholder) + strlen(placeholder), json->out);
}

void sct_lay_out_page(const struct sct_report *report, FILE *out) {
  struct sct_json json = sct_page_begin(report, out);
  sct_page_end(&json);
}
