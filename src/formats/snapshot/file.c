#include "formats/snapshot/file.h"

#include <endian.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MAGIC_BYTES = sizeof SCT_SNAPSHOT_MAGIC - 1, CHECKSUM_BYTES = sizeof(uint64_t) };

/* FNV-1a, in the file's byte order. Most of a snapshot is doubles, in which damage would otherwise
 * pass for a measurement. */
static uint64_t checksum(const unsigned char *bytes, size_t size) {
  uint64_t sum = 0xcbf29ce484222325U;
  for (size_t i = 0; i < size; i++) sum = (sum ^ bytes[i]) * 0x100000001b3U;
  return htole64(sum);
}

void sct_snapshot_encode(sct_bytes *out, const struct sct_snapshot *snapshot) {
  out->count = 0;
  memcpy(SCT_EXTEND(*out, MAGIC_BYTES), SCT_SNAPSHOT_MAGIC, MAGIC_BYTES);
  sct_encode_count(out, SCT_SNAPSHOT_VERSION);
  sct_pack_snapshot(out, snapshot);
  uint64_t sum = checksum(out->at, out->count);
  memcpy(SCT_EXTEND(*out, CHECKSUM_BYTES), &sum, CHECKSUM_BYTES);
}

/* Writers index by these. */
static bool ranks_fit(const struct sct_snapshot *snapshot) {
  const struct sct_profile *profile = &snapshot->profile;
  SCT_EACH (membership, snapshot->process.memberships)
    if (membership->rank >= profile->contexts.at[membership->context].size) return false;
  return snapshot->process.rank < profile->run.ranks;
}

static bool is_time(double seconds) { return isfinite(seconds) && seconds >= 0; }

static bool times_fit(const struct sct_snapshot *snapshot) {
  SCT_EACH (gain, snapshot->gains)
    if (!is_time(gain->self)) return false;
  return is_time(snapshot->began) && is_time(snapshot->taken) && is_time(snapshot->interval) &&
         is_time(snapshot->in_mpi) && is_time(snapshot->window);
}

const char *sct_snapshot_decode(const void *bytes, size_t size, struct sct_snapshot *snapshot,
                                int *version) {
  static const char damaged[] = "it is cut short or damaged";
  const unsigned char *start = bytes;
  *version = 0;
  if (size <= MAGIC_BYTES + CHECKSUM_BYTES) return size ? damaged : "it is empty";
  if (memcmp(start, SCT_SNAPSHOT_MAGIC, MAGIC_BYTES) != 0) return "it is not a snapshot";
  struct sct_decoder from = {start + MAGIC_BYTES, .end = start + size - CHECKSUM_BYTES};
  /* Every version starts and ends alike, so damage is not taken for a newer one. */
  uint64_t sum = checksum(start, size - CHECKSUM_BYTES), stated = sct_decode_count(&from);
  if (memcmp(from.end, &sum, CHECKSUM_BYTES) != 0 || !stated || stated > INT_MAX) return damaged;
  *version = (int)stated;
  if (*version > SCT_SNAPSHOT_VERSION) return "it is of a newer format";
  bool whole = *version == 1 ? sct_read_snapshot_version1(&from, snapshot)
                             : sct_unpack_snapshot(from.at, (size_t)(from.end - from.at), snapshot);
  return whole && ranks_fit(snapshot) && times_fit(snapshot) ? NULL : damaged;
}

char *sct_snapshot_path(const char *folder, const struct sct_snapshot_name *name) {
  return sct_format("%s/%s.%d" SCT_SNAPSHOT_SUFFIX, folder, name->job, name->rank);
}

bool sct_snapshot_parse_name(const char *file, struct sct_snapshot_name *name) {
  size_t length = strspn(file, "abcdefghijklmnopqrstuvwxyz0123456789-");
  if (!length || length >= sizeof name->job || file[length] != '.') return false;
  const char *number = file + length + 1;
  size_t digits = strspn(number, "0123456789");
  if (!digits || digits > 8 || (digits > 1 && *number == '0')) return false;
  snprintf(name->job, sizeof name->job, "%.*s", (int)length, file);
  name->rank = (int)strtol(number, NULL, 10);
  return name->rank < SCT_MAX_RANKS && strcmp(number + digits, SCT_SNAPSHOT_SUFFIX) == 0;
}
