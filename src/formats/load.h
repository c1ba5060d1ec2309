/* Reading stored profiles. */
#ifndef SCT_FORMATS_LOAD_H
#define SCT_FORMATS_LOAD_H

#include "profile/view.h"

#include <stdio.h>

/* Reads a JSON profile, an HDF5 file or a snapshot folder, whichever `path` is. Of a folder it
 * takes the job `job`, or the newest if that is NULL; what the notes say of missing ranks and other
 * jobs also goes to `warnings`, unless that is NULL. Returns NULL, or the file, the place and the
 * cause of a failure, to be freed. */
char *sct_load(struct sct_stored *stored, const char *path, const char *job, FILE *warnings);

/* A profile states its numbers of ranks and threads, and writers size their work by them. A few
 * changed digits could so turn a small file into hours or gigabytes. A profile may rightly hold
 * only some of its job's ranks, so only sizes out of all proportion to it are refused. */

/* Both return why the profile is refused, to be freed, or NULL. The second is for HDF5, which holds
 * a value for each rank, thread and timer, whether it was measured or not. */
char *sct_check_claims(const struct sct_stored *stored);
char *sct_check_array_sizes(const struct sct_stored *stored);

#endif
