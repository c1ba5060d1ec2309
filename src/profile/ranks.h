/* Folding ranks into a profile. */
#ifndef SCT_PROFILE_RANKS_H
#define SCT_PROFILE_RANKS_H

#include "profile/view.h"

/* Adds a sorted process of this profile to its paths, contexts and hosts, and to its cells if its
 * choices reduce over ranks. */
void sct_fold_process(struct sct_profile *profile, const struct sct_process *process);

/* The part of that which makes the cells. */
void sct_fold_cells(struct sct_profile *profile, const struct sct_process *process);

#endif
