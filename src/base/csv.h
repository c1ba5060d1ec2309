/* Fields of a CSV file, as RFC 4180 has them. */
#ifndef SCT_BASE_CSV_H
#define SCT_BASE_CSV_H

#include <stdio.h>

/* Text that a spreadsheet would take for a formula gets an apostrophe in front. On a terminal,
 * control characters are spelt \xNN. */
void sct_csv_text(FILE *out, const char *text);

/* Each with a comma before it. NULL, and a number that is not finite, leave the field empty. */
void sct_csv_next_text(FILE *out, const char *text);
void sct_csv_next_numbers(FILE *out, const double *numbers, size_t count);

#endif
