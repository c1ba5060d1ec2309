/* A profile states its numbers of ranks and threads, and writers size their work by them. A few
 * changed digits could so turn a small file into hours or gigabytes. A profile may rightly hold
 * only some of its job's ranks, so only sizes out of all proportion to it are refused. */
#ifndef SCT_FORMATS_CLAIMS_H
#define SCT_FORMATS_CLAIMS_H

#include "profile/view.h"

/* Both return why the profile is refused, to be freed, or NULL. The second is for HDF5, which
 * holds a value for each rank, thread and timer, whether it was measured or not. */
char *sct_check_claims(const struct sct_stored *stored);
char *sct_check_array_sizes(const struct sct_stored *stored);

#endif
