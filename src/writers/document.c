#include "writers/document.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum { PAGE_WIDTH = 100, GAP = 2, NARROWEST = 24 };

/* Backslashes keep markup, HTML, links and formulas from taking effect. */
static void print_markdown(FILE *out, const char *text) {
  for (; *text; text++) {
    unsigned char byte = (unsigned char)*text;
    if (byte == '<' || byte == '&')
      fputs(byte == '<' ? "&lt;" : "&amp;", out);
    else if (byte < ' ' || byte == 0x7f)
      fprintf(out, byte == '\n' ? "\\\\n" : "\\\\x%02x", byte);
    else
      fprintf(out, "%s%c", strchr("\\`*_[]|~#$@", byte) ? "\\" : "", byte);
  }
}

static char *format_text(const char *format, va_list arguments) {
  char *text = NULL;
  if (vasprintf(&text, format, arguments) < 0) return sct_copy("(out of memory)");
  return text;
}

static void begin_block(struct sct_document *document) {
  if (document->begun) fputc('\n', document->out);
  document->begun = true;
}

void sct_document_paragraph(struct sct_document *document, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = format_text(format, arguments);
  va_end(arguments);
  begin_block(document);
  if (document->markdown) {
    print_markdown(document->out, text);
    fputc('\n', document->out);
  } else {
    sct_text_wrap(document->out, text, 0, PAGE_WIDTH);
  }
  free(text);
}

void sct_document_begin_table(struct sct_document *document, const char *columns) {
  document->columns = columns;
}

void sct_document_cell(struct sct_document *document, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  *SCT_PUSH(document->cells) = format_text(format, arguments);
  va_end(arguments);
}

void sct_document_cells(struct sct_document *document, ...) {
  va_list arguments;
  va_start(arguments, document);
  for (const char *text; (text = va_arg(arguments, const char *));)
    *SCT_PUSH(document->cells) = sct_copy(text);
  va_end(arguments);
}

static void print_markdown_table(const struct sct_document *document, size_t columns) {
  FILE *out = document->out;
  for (size_t i = 0; i < document->cells.count; i++) {
    fputs("| ", out);
    print_markdown(out, document->cells.at[i]);
    fputs((i + 1) % columns ? " " : " |\n", out);
    if (i + 1 != columns) continue;
    for (const char *kind = document->columns; *kind; kind++)
      fputs(*kind == 'r' ? "|---:" : "|---", out);
    fputs("|\n", out);
  }
}

/* What each column needs, less what the widest text must give up for the page; to be freed. */
static int *column_widths(const struct sct_document *document, size_t columns) {
  int *widths = sct_alloc(columns, sizeof *widths), excess = -GAP - PAGE_WIDTH;
  for (size_t i = 0; i < document->cells.count; i++) {
    int width = sct_text_width(document->cells.at[i]);
    if (width > widths[i % columns]) widths[i % columns] = width < PAGE_WIDTH ? width : PAGE_WIDTH;
  }
  for (size_t i = 0; i < columns; i++) excess += widths[i] + GAP;
  for (; excess > 0; excess--) {
    int *widest = NULL;
    for (size_t i = 0; i < columns; i++)
      if (document->columns[i] == 'l' && widths[i] > (widest ? *widest : NARROWEST))
        widest = &widths[i];
    if (widest) --*widest;
  }
  return widths;
}

static void print_text_table(const struct sct_document *document, size_t columns) {
  int *widths = column_widths(document, columns), blanks = 0;
  for (size_t i = 0; i < document->cells.count; i++) {
    const char *text = document->cells.at[i];
    int room = widths[i % columns], spare = room - sct_text_width(text);
    bool right = document->columns[i % columns] == 'r';
    /* Blanks are held back until text follows, so that no line ends in them. */
    if (right && spare > 0) blanks += spare;
    if (*text) {
      fprintf(document->out, "%*s", blanks, "");
      sct_text_print(document->out, text, spare < 0 ? room : 0);
      blanks = 0;
    }
    blanks += GAP + (!right && spare > 0 ? spare : 0);
    if ((i + 1) % columns) continue;
    fputc('\n', document->out);
    blanks = 0;
  }
  free(widths);
}

void sct_document_end_table(struct sct_document *document) {
  size_t columns = strlen(document->columns);
  if (document->cells.count > columns) {
    begin_block(document);
    (document->markdown ? print_markdown_table : print_text_table)(document, columns);
  }
  SCT_EACH (cell, document->cells) free(*cell);
  free((void *)document->cells.at);
  memset(&document->cells, 0, sizeof document->cells);
}
