/* The function of each format that reads a profile back. */
#ifndef SCT_FORMATS_READERS_H
#define SCT_FORMATS_READERS_H

#include "profile/view.h"

#include <stdio.h>

/* Each reader fills an empty `stored`: sorted processes in the order of their ranks, and the
 * profile that they fold into. It returns NULL, or the place and cause of a failure, to be freed.
 */
char *sct_read_json(struct sct_stored *stored, const char *text, size_t size);
char *sct_read_hdf5(struct sct_stored *stored, const char *path);
char *sct_read_snapshots(struct sct_stored *stored, const char *folder, const char *wanted,
                         FILE *warnings);

#endif
