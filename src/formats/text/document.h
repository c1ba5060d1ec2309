/* Paragraphs and tables for people, as plain text or as Markdown. Whatever text they are given
 * stays text. */
#ifndef SCT_FORMATS_TEXT_DOCUMENT_H
#define SCT_FORMATS_TEXT_DOCUMENT_H

#include "base/memory.h"

#include <stddef.h>
#include <stdio.h>

enum { SCT_PAGE_WIDTH = 100 };

enum sct_style { SCT_PLAIN, SCT_BOLD, SCT_DIM, SCT_YELLOW, SCT_RED };

struct sct_document_cell {
  char *text;
  enum sct_style style;
};

struct sct_document {
  FILE *out;
  bool markdown, colour;
  bool roomy;           /* a wide table is split sooner than its names are shortened */
  enum sct_style style; /* of the cells that are added next; it shows only with `colour` */
  bool begun;
  /* Of the next table, a letter each: 'l' for text, which may be shortened, and 'r' for figures. */
  const char *columns;
  SCT_ARRAY(struct sct_document_cell) cells;
};

/* Shortened to one line. */
void sct_document_title(struct sct_document *document, const char *text);
void sct_document_paragraph(struct sct_document *document, const char *format, ...)
    SCT_PRINTF(2, 3);
/* A paragraph that stands out, or stands back. */
void sct_document_styled(struct sct_document *document, enum sct_style style, const char *text);

/* A table's cells come row by row, headings first. A table of headings alone is not printed. In
 * plain text an empty column is not either, and those that do not fit follow below, after the first
 * again. */
void sct_document_cell(struct sct_document *document, const char *format, ...) SCT_PRINTF(2, 3);
/* Several cells, up to a NULL. */
void sct_document_cells(struct sct_document *document, ...) __attribute__((sentinel));
/* Leaves the rest of a row empty. */
void sct_document_end_row(struct sct_document *document);
void sct_document_end_table(struct sct_document *document);

/* The " (file.c:12)" at its end, or NULL. */
const char *sct_place_in_label(const char *text);

/* Replaces each of `texts` by a copy, to be freed, that sct_text_print() shows in `width` columns
 * unlike any other text. Where taking out the middle is enough, that is the text itself. */
void sct_tell_apart(char **texts, size_t count, int width);

#endif
