/* The published formats of sct diff and sct scaling. The caller checks `out` for errors. */
#ifndef SCT_FORMATS_COMPARISONS_H
#define SCT_FORMATS_COMPARISONS_H

#include "report/compare/diff.h"
#include "report/compare/scaling.h"

void sct_write_diff_json(const struct sct_diff *diff, bool gated, FILE *out);
void sct_write_scaling_csv(const struct sct_scaling *scaling, FILE *out);

#endif
