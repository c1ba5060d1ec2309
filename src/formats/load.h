/* Reading stored profiles. */
#ifndef SCT_FORMATS_LOAD_H
#define SCT_FORMATS_LOAD_H

#include "profile/view.h"

#include <stdio.h>

/* Reads a JSON profile, an HDF5 file or a snapshot folder, whichever `path` is. Anything else
 * ends the command with the file, the place and the cause. */
struct sct_stored sct_load(const char *path);
/* The same, for a folder's job `job`, or its newest if that is NULL. What the profile's notes say
 * of missing ranks and other jobs also goes to `warnings`, unless that is NULL. */
struct sct_stored sct_load_job(const char *path, const char *job, FILE *warnings);

/* Each reader fills an empty `stored`: sorted processes in the order of their ranks, and the
 * profile that they fold into. It returns NULL, or the place and cause of a failure, to be freed.
 */
char *sct_read_json(struct sct_stored *stored, const char *text, size_t size);
char *sct_read_hdf5(struct sct_stored *stored, const char *path);
char *sct_read_snapshots(struct sct_stored *stored, const char *folder, const char *wanted,
                         FILE *warnings);

#endif
