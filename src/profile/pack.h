/* Profiles and processes as bytes, for messages and snapshots. Snapshots are kept, so a change to
 * what is packed needs a new SCT_SNAPSHOT_VERSION and a reader for the old one. */
#ifndef SCT_PROFILE_PACK_H
#define SCT_PROFILE_PACK_H

#include "profile/codec.h"
#include "profile/process.h"

/* Appends the profile's sums over ranks, or else its names and one process. */
void sct_pack(sct_bytes *out, const struct sct_profile *profile, const struct sct_process *process);

/* Fills an empty profile, and `process` unless it is NULL. False if the bytes are not all of one
 * packed profile; both must be freed either way. */
bool sct_unpack(const void *bytes, size_t size, struct sct_profile *profile,
                struct sct_process *process);

#endif
