/* Fills in the name, file and line of a profile's details and frames, and demangles its kernels.
 * The helper sct-names does the reading, and is started only if there is something to ask. Whatever
 * goes wrong leaves object and offset, and a note that says why. */
#ifndef SCT_NAMING_NAMING_H
#define SCT_NAMING_NAMING_H

#include "profile/view.h"

/* For the merged profile of the running job. Running out of memory does not leave it by a jump. */
void sct_name_code(struct sct_profile *profile);

/* For a profile of an earlier run and its ranks. An object may have been rebuilt since, so one
 * without a build id is not read. */
void sct_name_stored_code(struct sct_stored *stored);

#endif
