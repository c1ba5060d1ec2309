/* What a profile shows, in plain words. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_VERDICT_H
#define SCT_ANALYSIS_DIAGNOSIS_VERDICT_H

#include "analysis/efficiency/figures.h"

/* A sentence or two, to be freed: the largest loss, the timer it is in and the seconds at stake.
 * Without efficiencies it names the largest imbalance or else the hottest timer. */
char *sct_verdict(const struct sct_profile *profile);

#endif
