/* Says which ranks a report lacks, and why. */
#ifndef SCT_SESSION_GATHER_MISSING_H
#define SCT_SESSION_GATHER_MISSING_H

#include "session/gather/gather.h"

/* Collective, after sct_gather_sums: marks the root's profile as partial. `rank` and `ranks` are as
 * the profile counts them. `absence` says why some are not in the communicator, or is NULL. */
void sct_note_missing_ranks(struct sct_gather *gather, int rank, int ranks, const char *absence);

#endif
