/* The reader of version 1, which is frozen: its files do not describe themselves, so the order of
 * the reads in it is the format. */
#ifndef SCT_FORMATS_SNAPSHOT_VERSION1_H
#define SCT_FORMATS_SNAPSHOT_VERSION1_H

#include "profile/codec.h"
#include "profile/snapshot.h"

/* Reads what lies between the version and the checksum. False if it is damaged. */
bool sct_read_snapshot_version1(struct sct_codec *from, struct sct_snapshot *snapshot);

#endif
