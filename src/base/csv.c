#include "base/csv.h"

#include "base/json.h"
#include "base/text.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

void sct_csv_text(FILE *out, const char *text) {
  const char *first = text + strspn(text, " ");
  bool formula = *first && strchr("=+-@\t\r\n", *first);
  /* Semicolons and tabs separate fields for spreadsheets in some countries. */
  bool quoted = formula || first > text || strpbrk(text, ",;\t\"\r\n");
  if (quoted) fputs(formula ? "\"'" : "\"", out);
  for (; *text; text++) {
    if (*text == '"') putc('"', out);
    int control = sct_control_bytes(text);
    if (control && isatty(fileno(out))) {
      text += control - 1;
      fprintf(out, "\\x%02x", (unsigned char)*text);
    } else {
      putc(*text, out);
    }
  }
  if (quoted) putc('"', out);
}

void sct_csv_next_text(FILE *out, const char *text) {
  putc(',', out);
  if (text) sct_csv_text(out, text);
}

void sct_csv_next_numbers(FILE *out, const double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    putc(',', out);
    if (isfinite(numbers[i])) sct_print_exact(out, numbers[i]);
  }
}
