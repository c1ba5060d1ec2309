/* What a profile's times leave out, in the same words for the summary and the page. */
#ifndef SCT_FORMATS_TEXT_CAVEATS_H
#define SCT_FORMATS_TEXT_CAVEATS_H

#include "profile/profile.h"

/* Each result is to be freed, and is empty if there is nothing to say. */

/* "Not measured: 3.00 s before MPI_Init returned", without a full stop. */
char *sct_unmeasured_text(const struct sct_profile *profile);
/* Whole sentences on GPU time that is missing. */
char *sct_missing_gpu_text(const struct sct_profile *profile);
/* Why children are longer than their parent, after sct_reset_timer. */
char *sct_partial_reset_text(const struct sct_profile *profile);

#endif
