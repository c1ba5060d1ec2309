/* What the HTML pages share. A page is a template, in which its data stand as JSON; the script
 * that draws them is in web/. */
#ifndef SCT_FORMATS_HTML_PAGE_H
#define SCT_FORMATS_HTML_PAGE_H

#include "base/json.h"

/* Made by embed.sh. */
extern const char sct_report_template[], sct_scaling_template[];

/* Between these two, the caller adds the members of the page's data. */
struct sct_json sct_page_begin(const char *template, FILE *out);
void sct_page_end(const char *template, struct sct_json *json);

/* Rounded to more digits than a page shows, which halves its size. */
void sct_page_number(struct sct_json *json, const char *key, double number);

#endif
