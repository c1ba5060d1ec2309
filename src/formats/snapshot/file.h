/* One rank's snapshot, and its file. doc/snapshots.md describes the bytes. */
#ifndef SCT_FORMATS_SNAPSHOT_FILE_H
#define SCT_FORMATS_SNAPSHOT_FILE_H

#include "profile/pack.h"

#define SCT_SNAPSHOT_MAGIC "\x89SCTSNAP"
#define SCT_SNAPSHOT_SUFFIX ".snapshot"

enum { SCT_SNAPSHOT_VERSION = 1, SCT_JOB_NAME_BYTES = 64 };

/* Why a snapshot was taken. The numbers are in the files. */
enum sct_occasion {
  SCT_ON_TIME,
  SCT_ON_END,
  SCT_ON_SIGTERM,
  SCT_ON_SIGINT,
  SCT_ON_SIGXCPU,
  SCT_ON_SIGABRT,
  SCT_ON_SIGSEGV,
  SCT_ON_SIGBUS,
  SCT_ON_SIGFPE,
  SCT_ON_SIGILL,
  SCT_ON_MPI_ABORT,
  SCT_OCCASIONS
};

/* What the timers of one name gained since the rank's previous snapshot. */
struct sct_gain {
  const char *name;
  double self;
  uint64_t calls;
};

/* Its strings belong to `profile`, which has the names of `process` and no sums. */
struct sct_snapshot {
  int occasion;    /* enum sct_occasion */
  double began;    /* when the rank joined the job, in seconds since 1970 */
  double taken;    /* likewise */
  double interval; /* until the next one is due */
  double in_mpi;   /* how long a thread has been in its MPI call, or 0 if none is known to be */
  double window;   /* the seconds that `gains` cover */
  SCT_ARRAY(struct sct_gain) gains;
  struct sct_profile profile;
  struct sct_process process;
};

struct sct_snapshot sct_snapshot_empty(void);
void sct_snapshot_free(struct sct_snapshot *snapshot);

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

#endif
