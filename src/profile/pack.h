/* Profiles as bytes, for messages between ranks and for snapshots.
 *
 * The bytes begin with their own description: the key and type of every field, and the metric
 * table. A reader skips the fields that it does not know, and leaves those that the bytes lack at
 * 0. So a new field or metric needs no new version. doc/formats.md has the layout. */
#ifndef SCT_PROFILE_PACK_H
#define SCT_PROFILE_PACK_H

#include "profile/codec.h"
#include "profile/snapshot.h"

/* Appends the profile's sums over ranks, or else its names and one process. */
void sct_pack(sct_bytes *out, const struct sct_profile *profile, const struct sct_process *process);
void sct_pack_snapshot(sct_bytes *out, const struct sct_snapshot *snapshot);

/* Fills an empty profile, and `process` unless it is NULL. False if the bytes are not all of one
 * packed profile; both must be freed either way. */
bool sct_unpack(const void *bytes, size_t size, struct sct_profile *profile,
                struct sct_process *process);
bool sct_unpack_snapshot(const void *bytes, size_t size, struct sct_snapshot *snapshot);

/* What stands before a real, as most are one of the first two. */
enum sct_real_tag { SCT_ZERO, SCT_NOT_MEASURED, SCT_EIGHT_BYTES };

#endif
