/* The page is a template, in which a report stands as JSON. The scripts of web/ draw it, and
 * web/types.js describes the data. */
#ifndef SCT_FORMATS_HTML_PAGE_H
#define SCT_FORMATS_HTML_PAGE_H

#include "base/json.h"
#include "report/report.h"

/* Made by embed.sh. */
extern const char sct_page_template[];

/* Between these two, the caller may add members to the page's data. */
struct sct_json sct_page_begin(const struct sct_report *report, FILE *out);
void sct_page_end(struct sct_json *json);

/* Rounded to more digits than a page shows, which halves its size. */
void sct_page_number(struct sct_json *json, const char *key, double number);

#endif
