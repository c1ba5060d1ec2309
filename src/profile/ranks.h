/* Folding ranks into a profile. */
#ifndef SCT_PROFILE_RANKS_H
#define SCT_PROFILE_RANKS_H

#include "profile/view.h"

/* Adds a sorted process of this profile to its paths, contexts and hosts, and to its reduced rows
 * if its choices reduce over ranks. */
void sct_fold_process(struct sct_profile *profile, const struct sct_process *process);

/* The part of that which makes the reduced rows. */
void sct_fold_reduced_rows(struct sct_profile *profile, const struct sct_process *process);

/* The part that makes the classes of ranks, for a stored profile that has none. */
void sct_fold_rank_class_alone(struct sct_profile *profile, const struct sct_process *process);

/* By context, timer and thread. If the choices reduce threads, one row holds all threads of the
 * parallel phase. */
typedef SCT_ARRAY(struct sct_reduced_row) sct_reduced_rows;
sct_reduced_rows sct_reduced_rows_of(const struct sct_profile *profile,
                                     const struct sct_process *process, int context);
void sct_reduced_rows_free(sct_reduced_rows *rows);

#endif
