/* A timer on all its call paths together. A model's utility routine may be its largest piece of
 * work, although each caller sees little of it. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_ROUTINES_H
#define SCT_ANALYSIS_DIAGNOSIS_ROUTINES_H

#include "analysis/diagnosis/evidence.h"

struct sct_routine {
  int path, paths; /* the longest, and their number */
  double work;
};
typedef SCT_ARRAY(struct sct_routine) sct_routines;

/* From the `own` work of each path, with the largest first. Free `at`. */
sct_routines sct_routines_of(const struct sct_profile *profile, const double *own);
void sct_say_routine(char **text, const struct sct_evidence *evidence,
                     const struct sct_routine *routine);

#endif
