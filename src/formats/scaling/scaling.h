/* Pages other than the report, which is sct_write_html in writer.h. */
#ifndef SCT_FORMATS_SCALING_SCALING_H
#define SCT_FORMATS_SCALING_SCALING_H

#include <stdbool.h>
#include <stdio.h>

struct sct_scaling;

/* Writes one self-contained page to `out`, whose errors the caller checks. */
bool sct_write_scaling_html(const struct sct_scaling *scaling, FILE *out);

#endif
