#include "formats/text/document.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum { GAP = 2, NARROWEST_FIRST = 24, NARROWEST = 15, WIDEST_FIGURE = 40 };

/* Backslashes keep markup, HTML, links and formulas from taking effect. */
static void print_markdown(FILE *out, const char *text) {
  for (; *text == ' '; text++) fputs("&nbsp;", out);
  for (; *text; text++) {
    int control = sct_control_bytes(text);
    if (control) text += control - 1;
    unsigned char byte = (unsigned char)*text;
    if (byte == '<' || byte == '&')
      fputs(byte == '<' ? "&lt;" : "&amp;", out);
    else if (control)
      fprintf(out, byte == '\n' ? "\\\\n" : "\\\\x%02x", byte);
    else
      fprintf(out, "%s%c", strchr("\\`*_[]|~#$@", byte) ? "\\" : "", byte);
  }
}

static void set_style(const struct sct_document *document, enum sct_style from, enum sct_style to) {
  static const int codes[] = {[SCT_BOLD] = 1, [SCT_DIM] = 2, [SCT_YELLOW] = 33, [SCT_RED] = 31};
  if (document->colour && from != to) fprintf(document->out, "\033[%dm", codes[to]);
}

static void begin_block(struct sct_document *document) {
  if (document->begun) fputc('\n', document->out);
  document->begun = true;
}

void sct_document_styled(struct sct_document *document, enum sct_style style, const char *text) {
  begin_block(document);
  if (document->markdown) {
    print_markdown(document->out, text);
  } else {
    set_style(document, SCT_PLAIN, style);
    sct_text_wrap(document->out, text, SCT_PAGE_WIDTH);
    set_style(document, style, SCT_PLAIN);
  }
  fputc('\n', document->out);
}

void sct_document_title(struct sct_document *document, const char *text) {
  begin_block(document);
  if (document->markdown) {
    fputs("### ", document->out);
    print_markdown(document->out, text);
  } else {
    sct_text_print(document->out, text, sct_text_width(text) > SCT_PAGE_WIDTH ? SCT_PAGE_WIDTH : 0);
  }
  fputc('\n', document->out);
}

void sct_document_paragraph(struct sct_document *document, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = sct_format_list(format, arguments);
  va_end(arguments);
  sct_document_styled(document, SCT_PLAIN, text);
  free(text);
}

static void add_cell(struct sct_document *document, char *text) {
  struct sct_document_cell *cell = SCT_PUSH(document->cells);
  cell->text = text;
  cell->style = document->cells.count <= strlen(document->columns) ? SCT_BOLD : document->style;
}

void sct_document_cell(struct sct_document *document, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add_cell(document, sct_format_list(format, arguments));
  va_end(arguments);
}

void sct_document_cells(struct sct_document *document, ...) {
  va_list arguments;
  va_start(arguments, document);
  for (const char *text; (text = va_arg(arguments, const char *));)
    add_cell(document, sct_copy(text));
  va_end(arguments);
}

void sct_document_end_row(struct sct_document *document) {
  size_t columns = strlen(document->columns);
  while (document->cells.count % columns) add_cell(document, sct_copy(""));
}

static void print_markdown_table(const struct sct_document *document, size_t columns) {
  FILE *out = document->out;
  for (size_t i = 0; i < document->cells.count; i++) {
    fputs("| ", out);
    print_markdown(out, document->cells.at[i].text);
    fputs((i + 1) % columns ? " " : " |\n", out);
    if (i + 1 != columns) continue;
    for (const char *kind = document->columns; *kind; kind++)
      fputs(*kind == 'r' ? "|---:" : "|---", out);
    fputs("|\n", out);
  }
}

/* What each column needs, or 0 if it has only a heading; to be freed. */
static int *needed_widths(const struct sct_document *document, size_t columns) {
  int *widths = sct_alloc(columns, sizeof *widths);
  for (size_t i = document->cells.count; i-- > 0;) {
    int width = sct_text_width(document->cells.at[i].text), *column = &widths[i % columns];
    int most = document->columns[i % columns] == 'r' ? WIDEST_FIGURE : SCT_PAGE_WIDTH;
    if (width > *column && (i >= columns || *column)) *column = width < most ? width : most;
  }
  return widths;
}

static int least_width(const struct sct_document *document, const int *widths, size_t column) {
  /* A last column of words, such as a verdict, would mean nothing in a part of its own. */
  bool roomy = document->roomy && document->columns[strlen(document->columns) - 1] == 'r';
  int least = (column ? NARROWEST : NARROWEST_FIRST) * (roomy ? 2 : 1);
  return document->columns[column] == 'l' && widths[column] > least ? least : widths[column];
}

/* Takes as many columns from `first` as fit beside column 0, shortening the widest text for them.
 * Returns the column after them. */
static size_t fit_columns(const struct sct_document *document, int *widths, size_t first) {
  int least = least_width(document, widths, 0), excess = widths[0] - SCT_PAGE_WIDTH;
  size_t end = first;
  for (; document->columns[end]; end++) {
    if (!widths[end]) continue;
    least += GAP + least_width(document, widths, end);
    if (least > SCT_PAGE_WIDTH) break;
    excess += GAP + widths[end];
  }
  for (; excess > 0; excess--) {
    size_t widest = 0;
    for (size_t i = first; i < end; i++)
      if (widths[i] > least_width(document, widths, i) &&
          (widths[i] > widths[widest] || widths[widest] == least_width(document, widths, widest)))
        widest = i;
    widths[widest]--;
  }
  return end;
}

static void print_text_row(const struct sct_document *document, const struct sct_document_cell *row,
                           const char *label, const int *widths, size_t first, size_t end) {
  int blanks = 0;
  for (size_t i = 0; i < end; i = i ? i + 1 : first) {
    if (!widths[i]) continue;
    const char *text = i ? row[i].text : label;
    int spare = widths[i] - sct_text_width(text);
    bool right = document->columns[i] == 'r';
    /* A file and a line that do not fit beside the figures stand above them. */
    if (!i && spare < 0 && sct_place_in_label(text) && sct_text_width(text) <= SCT_PAGE_WIDTH) {
      sct_text_print(document->out, text, 0);
      fputc('\n', document->out);
      text = "", spare = widths[i];
    }
    /* Blanks are held back until text follows, so that no line ends in them. */
    if (right && spare > 0) blanks += spare;
    if (*text) {
      fprintf(document->out, "%*s", blanks, "");
      set_style(document, SCT_PLAIN, row[i].style);
      sct_text_print(document->out, text, spare < 0 ? widths[i] : 0);
      set_style(document, row[i].style, SCT_PLAIN);
      blanks = 0;
    }
    blanks += GAP + (!right && spare > 0 ? spare : 0);
  }
  fputc('\n', document->out);
}

static void print_text_table(const struct sct_document *document, size_t columns) {
  int *widths = needed_widths(document, columns), first_width = widths[0];
  size_t first = 1, rows = document->cells.count / columns;
  char **labels = sct_alloc(rows, sizeof *labels);
  do {
    if (first > 1) fputc('\n', document->out);
    widths[0] = first_width;
    size_t end = fit_columns(document, widths, first);
    for (size_t row = 0; row < rows; row++) labels[row] = document->cells.at[row * columns].text;
    sct_tell_apart(labels, rows, widths[0]);
    for (size_t row = 0; row < rows; row++) {
      print_text_row(document, &document->cells.at[row * columns], labels[row], widths, first, end);
      free(labels[row]);
    }
    first = end;
  } while (first < columns);
  free(labels);
  free(widths);
}

void sct_document_end_table(struct sct_document *document) {
  size_t columns = strlen(document->columns);
  if (document->cells.count > columns) {
    begin_block(document);
    (document->markdown ? print_markdown_table : print_text_table)(document, columns);
  }
  SCT_EACH (cell, document->cells) free(cell->text);
  free(document->cells.at);
  memset(&document->cells, 0, sizeof document->cells);
}
