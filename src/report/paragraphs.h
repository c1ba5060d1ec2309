/* The words at the head of a run's report. */
#ifndef SCT_REPORT_PARAGRAPHS_H
#define SCT_REPORT_PARAGRAPHS_H

#include "report/source.h"

/* To be freed. */
char *sct_title_of(const struct sct_profile *profile, const sct_groups *groups);
void sct_add_facts(struct sct_report *report, const struct sct_profile *profile);
void sct_add_caveats(struct sct_report *report, const struct sct_profile *profile);

#endif
