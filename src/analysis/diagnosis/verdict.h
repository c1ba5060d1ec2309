/* What a profile shows, in plain words. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_VERDICT_H
#define SCT_ANALYSIS_DIAGNOSIS_VERDICT_H

#include "profile/profile.h"

/* Losses below this share of the run are neither named nor coloured. */
#define SCT_NOTABLE 0.02

/* A sentence or two, to be freed: the largest loss, the timer it is in and the seconds at stake.
 * Without efficiencies it names the largest imbalance or else the hottest timer. */
char *sct_verdict(const struct sct_profile *profile);

/* What an even sharing of its work would save a timer; 0 if that is under a tenth. */
double sct_uneven_time(const struct sct_path *path);

/* True if timers ran within each other but nesting was not recorded, so self times are unknown. */
bool sct_lacks_nesting(const struct sct_profile *profile);

/* The seconds that shares of the run refer to. */
double sct_run_length(const struct sct_profile *profile);

#endif
