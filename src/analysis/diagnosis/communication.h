/* Waiting in MPI that no uneven work explains: where it is, and what can be said of it. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_COMMUNICATION_H
#define SCT_ANALYSIS_DIAGNOSIS_COMMUNICATION_H

#include "analysis/diagnosis/evidence.h"

/* The timer in which the group does most of the waiting of that cause. */
int sct_path_of_waiting(const struct sct_evidence *evidence, const struct sct_group *group,
                        enum sct_loss_cause cause);

/* Adds the loss if it is large enough. `varying` is a timer whose uneven calls cause it, or -1. */
void sct_add_communication(struct sct_evidence *evidence, const struct sct_group *group,
                           enum sct_loss_cause cause, int varying, double seconds);

#endif
