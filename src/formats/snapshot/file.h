/* The file of one rank's snapshot. doc/formats.md describes the bytes. */
#ifndef SCT_FORMATS_SNAPSHOT_FILE_H
#define SCT_FORMATS_SNAPSHOT_FILE_H

#include "profile/pack.h"

#define SCT_SNAPSHOT_MAGIC "\x89SCTSNAP"
#define SCT_SNAPSHOT_SUFFIX ".snapshot"

enum { SCT_SNAPSHOT_VERSION = 2, SCT_JOB_NAME_BYTES = 64 };

/* Replaces the contents of `out`. */
void sct_snapshot_encode(sct_bytes *out, const struct sct_snapshot *snapshot);

/* Fills an empty snapshot, which must be freed either way. Returns NULL, or why the bytes are not
 * one. `version` gets theirs, or 0 if they state none. */
const char *sct_snapshot_decode(const void *bytes, size_t size, struct sct_snapshot *snapshot,
                                int *version);

/* A file is called JOB.RANK.snapshot. */
struct sct_snapshot_name {
  char job[SCT_JOB_NAME_BYTES];
  int rank;
};

/* Free the result. */
char *sct_snapshot_path(const char *folder, const struct sct_snapshot_name *name);
/* False if `file` is called otherwise. */
bool sct_snapshot_parse_name(const char *file, struct sct_snapshot_name *name);

/* Reads what lies between the version and the checksum. False if it is damaged. */
bool sct_read_snapshot_version1(struct sct_decoder *from, struct sct_snapshot *snapshot);

#endif
