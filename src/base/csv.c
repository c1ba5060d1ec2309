#include "base/csv.h"

#include <stdbool.h>
#include <string.h>

void sct_csv_text(FILE *out, const char *text) {
  const char *first = text + strspn(text, " ");
  bool formula = *first && strchr("=+-@\t\r\n", *first);
  /* Semicolons and tabs separate fields for spreadsheets in some countries. */
  bool quoted = formula || first > text || strpbrk(text, ",;\t\"\r\n");
  if (quoted) fputs(formula ? "\"'" : "\"", out);
  for (; *text; text++) {
    if (*text == '"') putc('"', out);
    putc(*text, out);
  }
  if (quoted) putc('"', out);
}
