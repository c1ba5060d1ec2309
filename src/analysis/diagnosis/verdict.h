/* What a profile shows, in plain words. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_VERDICT_H
#define SCT_ANALYSIS_DIAGNOSIS_VERDICT_H

#include "analysis/efficiency/figures.h"

/* The headline, to be freed: the first loss of sct_diagnose, and the parallel efficiency. Where
 * nothing is lost it names the hottest timer. */
char *sct_verdict(const struct sct_profile *profile);

#endif
