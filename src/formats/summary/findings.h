/* The findings, as parts of the summary and of the JSON profile. */
#ifndef SCT_FORMATS_SUMMARY_FINDINGS_H
#define SCT_FORMATS_SUMMARY_FINDINGS_H

#include "base/json.h"
#include "profile/view.h"

/* A blank line and the section, within 100 columns; nothing if no operations were recorded. */
void sct_print_findings(const struct sct_view *view, FILE *out);

/* Adds "findings", "findings_method" and "findings_warnings" to the open object. */
void sct_json_findings(const struct sct_view *view, struct sct_json *json);

#endif
