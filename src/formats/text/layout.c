/* A report as plain text or as Markdown. */
#include "formats/layouts.h"
#include "formats/text/document.h"
#include "report/selection.h"

enum { DEEPEST_INDENT = 16 };
/* POP takes 80% as the mark of a good efficiency. */
static const double GOOD = 0.8, FAIR = 0.6, UNEVEN = 0.1;

/* A table as it is being laid out. */
struct sheet {
  struct sct_document *document;
  const struct sct_selection *selection;
  size_t number;
  const struct sct_table *table;
  SCT_ARRAY(size_t) columns;
  bool names_timers; /* in a column of their own */
  int step;          /* of indentation */
};

static void label_cell(const struct sheet *sheet, int depth, const char *label, const char *marks) {
  int indent = depth * sheet->step;
  if (indent <= DEEPEST_INDENT)
    sct_document_cell(sheet->document, "%*s%s%s%s", indent, "", label, marks ? " " : "",
                      marks ? marks : "");
  else
    sct_document_cell(sheet->document, "%*d: %s%s%s", DEEPEST_INDENT, depth, label,
                      marks ? " " : "", marks ? marks : "");
}

static enum sct_style style_of(const struct sct_table_row *row, const struct sct_column *column,
                               double value) {
  enum sct_unit_kind kind = sct_unit_of(column, row).kind;
  if (row->weight > 0 && kind == SCT_AS_EFFICIENCY && !(column->flags & SCT_SIGNED) && value < GOOD)
    return value < FAIR ? SCT_RED : SCT_YELLOW;
  if (row->weight >= SCT_ALWAYS && kind == SCT_AS_IMBALANCE && value > UNEVEN) return SCT_YELLOW;
  return row->kind == SCT_CODE_ROW ? SCT_DIM : SCT_PLAIN;
}

static int depth_of(const struct sheet *sheet, const struct sct_table_row *row) {
  return row->depth - (sheet->selection->all ? 0 : row->passed_above);
}

static void print_row(const struct sheet *sheet, const struct sct_table_row *row) {
  struct sct_document *document = sheet->document;
  char *label = sct_row_label(sheet->table, row), *timer = sct_row_timer(sheet->table, row);
  document->style = row->kind == SCT_HEADING_ROW ? SCT_BOLD
                    : row->kind == SCT_CODE_ROW  ? SCT_DIM
                                                 : SCT_PLAIN;
  label_cell(sheet, depth_of(sheet, row), label, row->marks);
  if (sheet->names_timers) sct_document_cell(document, "%s", timer);
  SCT_EACH (index, sheet->columns) {
    const struct sct_column *column = &sheet->table->columns.at[*index];
    double value = sct_cell(row, *index);
    document->style = style_of(row, column, value);
    if (column->unit == SCT_AS_TEXT)
      sct_document_cell(document, "%s", sct_word_of_cell(sheet->table->report, value));
    else
      sct_document_cell(document, "%s",
                        sct_cell_text(sct_unit_of(column, row), column->flags, value).text);
  }
  free(timer);
  free(label);
}

/* The rows that are left out below one of a tree, with the sum of its first column. */
struct rest {
  size_t rows;
  double sum;
  double most; /* that row's own share, or 0. Rows that threads run side by side add up to more */
  const struct sct_table_row *last;
};

static void print_rest(const struct sheet *sheet, int depth, struct rest *rest) {
  /* One row takes no more room than the line that would stand for it. */
  if (rest->rows == 1 && rest->last->depth == depth && rest->last->weight > 0 &&
      !rest->last->marks) {
    print_row(sheet, rest->last);
    *rest = (struct rest){0};
  }
  if (!rest->rows) return;
  const struct sct_column *first = sheet->table->columns.at;
  char label[64];
  snprintf(label, sizeof label, "(%s more)", sct_grouped((double)rest->rows).text);
  sheet->document->style = SCT_DIM;
  label_cell(sheet, depth, label, NULL);
  sct_document_cell(sheet->document, "%s",
                    sct_cell_text(sct_unit_of(first, sheet->table->rows.at), first->flags,
                                  rest->most > 0 ? fmin(rest->sum, rest->most) : rest->sum)
                        .text);
  sct_document_end_row(sheet->document);
  *rest = (struct rest){0};
}

/* Code that is left out needs no row: it is part of its timer's self time. */
static void print_rows(const struct sheet *sheet) {
  const struct sct_table *table = sheet->table;
  struct rest *rests = sct_alloc(table->rows.count + 1, sizeof *rests); /* by depth */
  int open = 0;
  for (size_t i = 0; i < table->rows.count; i++) {
    const struct sct_table_row *row = &table->rows.at[i];
    for (; table->flags & SCT_IS_TREE && open > row->depth; open--)
      print_rest(sheet, open, &rests[open]);
    if (sct_selects_row(sheet->selection, sheet->number, i)) {
      print_row(sheet, row);
      if (table->flags & SCT_IS_TREE) open = row->depth + 1;
      if (open && table->columns.at->unit == SCT_IN_PERCENT) rests[open].most = sct_cell(row, 0);
    } else if (table->flags & SCT_IS_TREE && row->kind != SCT_CODE_ROW) {
      rests[open].rows += row->kind != SCT_HEADING_ROW;
      rests[open].last = row;
      if (row->depth == open) rests[open].sum += fmax(0, sct_cell(row, 0));
    }
  }
  for (; open >= 0; open--) print_rest(sheet, open, &rests[open]);
  free(rests);
}

static void print_as_sentence(const struct sheet *sheet) {
  const struct sct_table *table = sheet->table;
  char *text = sct_format("%s:", table->title);
  const char *separator = "";
  SCT_EACH (row, table->rows) {
    if (!sct_selects_row(sheet->selection, sheet->number, (size_t)(row - table->rows.at))) continue;
    sct_append(&text, "%s %s %s", separator,
               sct_cell_text(sct_unit_of(table->columns.at, row), 0, sct_cell(row, 0)).text,
               row->label ? row->label : row->key);
    separator = ",";
  }
  sct_document_paragraph(sheet->document, "%s.", text);
  free(text);
}

static void print_table(struct sct_document *document, const struct sct_selection *selection,
                        size_t number) {
  const struct sct_table *table = selection->report->tables.at[number];
  struct sheet sheet = {document, selection, number, table, .step = 2};
  if (table->flags & SCT_IN_LINE && !selection->all) {
    print_as_sentence(&sheet);
    return;
  }
  SCT_EACH (row, table->rows) {
    if (!sct_selects_row(selection, number, (size_t)(row - table->rows.at))) continue;
    sheet.names_timers |= sct_row_needs_timer(table, row);
    if (2 * depth_of(&sheet, row) > DEEPEST_INDENT) sheet.step = 1;
  }
  char *alignments = sct_copy(sheet.names_timers ? "ll" : "l");
  for (size_t i = 0; i < table->columns.count; i++) {
    if (!sct_selects_column(selection, number, i)) continue;
    *SCT_PUSH(sheet.columns) = i;
    sct_append(&alignments, "%c", table->columns.at[i].unit == SCT_AS_TEXT ? 'l' : 'r');
  }
  document->columns = alignments;
  sct_document_cells(document, table->title, sheet.names_timers ? "Timer" : NULL, NULL);
  SCT_EACH (index, sheet.columns)
    sct_document_cell(document, "%s", table->columns.at[*index].heading);
  print_rows(&sheet);
  sct_document_end_table(document);
  free(alignments);
  free(sheet.columns.at);
}

/* Each starts a line. Unless they `follow` what stands before, a blank line comes first. */
static void print_paragraphs(struct sct_document *document, const struct sct_selection *selection,
                             enum sct_place place, bool follow, enum sct_style style) {
  SCT_EACH (paragraph, selection->report->paragraphs) {
    if (paragraph->place != place || !sct_selects_paragraph(selection, paragraph)) continue;
    if (follow && !document->markdown) document->begun = false;
    sct_document_styled(document, style, paragraph->text);
    follow = true;
  }
}

/* Whether --all would show something that the reader has not seen. */
static bool leaves_out_rows(const struct sct_selection *selection) {
  for (size_t i = 0; i < selection->report->tables.count; i++) {
    const struct sct_table *table = selection->report->tables.at[i];
    for (size_t row = 0; row < table->rows.count && !(table->flags & SCT_ONLY_COMPARED); row++)
      if (!sct_selects_row(selection, i, row)) return true;
  }
  return false;
}

static void print_report(struct sct_document *document, const struct sct_selection *selection) {
  const struct sct_report *report = selection->report;
  sct_document_title(document, report->title);
  print_paragraphs(document, selection, SCT_FACT, true, SCT_PLAIN);
  print_paragraphs(document, selection, SCT_CAVEAT, true, SCT_YELLOW);
  print_paragraphs(document, selection, SCT_VERDICT, false, SCT_BOLD);
  print_paragraphs(document, selection, SCT_ADVICE, true, SCT_PLAIN);
  print_paragraphs(document, selection, SCT_REMARK, false, SCT_PLAIN);
  for (size_t i = 0; i < report->tables.count; i++)
    if (sct_selects_table(selection, i)) print_table(document, selection, i);
  char *footnotes = sct_copy("");
  SCT_EACH (paragraph, report->paragraphs)
    if (paragraph->place == SCT_FOOTNOTE && sct_selects_paragraph(selection, paragraph))
      sct_append(&footnotes, "%s%s", *footnotes ? " " : "", paragraph->text);
  if (leaves_out_rows(selection))
    sct_append(&footnotes, "%s%s", *footnotes ? " " : "", report->more_hint);
  if (*footnotes) sct_document_styled(document, SCT_DIM, footnotes);
  free(footnotes);
  print_paragraphs(document, selection, SCT_OUTCOME, false, SCT_BOLD);
}

static bool fits(const struct sct_selection *selection) {
  char *text = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&text, &size);
  if (!memory) return true;
  print_report(&(struct sct_document){.out = memory}, selection);
  fclose(memory);
  int lines = 0;
  for (size_t i = 0; i < size; i++) lines += text[i] == '\n';
  free(text);
  return lines <= selection->report->lines;
}

static int ascending(const void *left, const void *right) {
  return SCT_ORDER(*(const double *)left, *(const double *)right);
}

/* Finds the least weight with which the text fits, by bisection. */
static void fit(struct sct_selection *selection) {
  const struct sct_report *report = selection->report;
  SCT_ARRAY(double) weights = {0};
  *SCT_PUSH(weights) = SCT_ALWAYS;
  SCT_EACH (paragraph, report->paragraphs)
    if (paragraph->weight > 0) *SCT_PUSH(weights) = paragraph->weight;
  for (size_t i = 0; i < report->tables.count; i++)
    for (size_t row = 0; row < report->tables.at[i]->rows.count; row++)
      if (selection->weights[i][row] > 0) *SCT_PUSH(weights) = selection->weights[i][row];
  SCT_SORT(weights, ascending);
  size_t low = 0, high = weights.count - 1;
  for (size_t tried = low; low < high; tried = low + (high - low) / 2) {
    selection->least = weights.at[tried];
    if (fits(selection))
      high = tried;
    else
      low = tried + 1;
  }
  selection->least = weights.at[low];
  free(weights.at);
}

void sct_lay_out_text(const struct sct_report *report, struct sct_text_options options, FILE *out) {
  struct sct_selection selection = sct_selection_of(report, options.all);
  if (!options.all) fit(&selection);
  print_report(
      &(struct sct_document){
          .out = out, .markdown = options.markdown, .colour = options.colour, .roomy = options.all},
      &selection);
  sct_selection_free(&selection);
}
