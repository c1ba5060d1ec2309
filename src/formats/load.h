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

/* For HDF5, which holds a value for each rank, thread and timer, whether it was measured or not.
 * Returns why these are out of all proportion to the profile, to be freed, or NULL. */
char *sct_check_array_sizes(const struct sct_stored *stored);

#endif
