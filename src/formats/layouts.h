/* The views of a report. None knows a table by name. The caller checks `out` for errors. */
#ifndef SCT_FORMATS_LAYOUTS_H
#define SCT_FORMATS_LAYOUTS_H

#include "report/report.h"

struct sct_text_options {
  bool markdown, colour;
  bool all; /* and not only what fits the report's lines */
};
void sct_lay_out_text(const struct sct_report *report, struct sct_text_options options, FILE *out);

/* These two have all. */
void sct_lay_out_csv(const struct sct_report *report, FILE *out);
void sct_lay_out_page(const struct sct_report *report, FILE *out);

#endif
