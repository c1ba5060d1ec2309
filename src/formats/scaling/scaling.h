/* The outputs of sct scaling. The caller checks `out` for errors. */
#ifndef SCT_FORMATS_SCALING_SCALING_H
#define SCT_FORMATS_SCALING_SCALING_H

#include "report/compare/scaling.h"

#include <stdio.h>

void sct_write_scaling_text(const struct sct_scaling *scaling, FILE *out);
void sct_write_scaling_csv(const struct sct_scaling *scaling, FILE *out);
void sct_write_scaling_html(const struct sct_scaling *scaling, FILE *out);

#endif
