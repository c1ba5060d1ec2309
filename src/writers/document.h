/* Paragraphs and tables for people, as plain text of up to 100 columns or as Markdown. Whatever
 * text they are given stays text. */
#ifndef SCT_WRITERS_DOCUMENT_H
#define SCT_WRITERS_DOCUMENT_H

#include "base/memory.h"

#include <stdio.h>

struct sct_document {
  FILE *out;
  bool markdown;
  bool begun;
  const char *columns; /* of the open table */
  SCT_ARRAY(char *) cells;
};

void sct_document_paragraph(struct sct_document *document, const char *format, ...)
    SCT_PRINTF(2, 3);

/* `columns` has a letter each: 'l' for text, which may be shortened, and 'r' for figures. The
 * cells follow row by row, headings first. A table of headings alone is not printed. */
void sct_document_begin_table(struct sct_document *document, const char *columns);
void sct_document_cell(struct sct_document *document, const char *format, ...) SCT_PRINTF(2, 3);
/* Several cells, up to a NULL. */
void sct_document_cells(struct sct_document *document, ...) __attribute__((sentinel));
void sct_document_end_table(struct sct_document *document);

#endif
