/* The outputs of sct diff. The caller checks `out` for errors. */
#ifndef SCT_FORMATS_DIFF_DIFF_H
#define SCT_FORMATS_DIFF_DIFF_H

#include "report/compare/diff.h"

#include <stdio.h>

/* Without `all`, each table is cut short after its largest entries and those that fail. */
void sct_write_diff_text(const struct sct_diff *diff, FILE *out, bool markdown, bool all);
void sct_write_diff_json(const struct sct_diff *diff, FILE *out);

#endif
