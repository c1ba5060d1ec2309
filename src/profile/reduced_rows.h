/* A rank's part of the classic report's reduction. */
#ifndef SCT_PROFILE_REDUCED_ROWS_H
#define SCT_PROFILE_REDUCED_ROWS_H

#include "profile/view.h"

/* By context, timer and thread. If the choices reduce threads, one row holds all threads of the
 * parallel phase. */
typedef SCT_ARRAY(struct sct_reduced_row) sct_reduced_rows;
sct_reduced_rows sct_reduced_rows_of(const struct sct_profile *profile,
                                     const struct sct_process *process, int context);
void sct_reduced_rows_free(sct_reduced_rows *rows);

#endif
