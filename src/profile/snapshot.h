/* One rank's profile at one moment, and why and when it was taken. */
#ifndef SCT_PROFILE_SNAPSHOT_H
#define SCT_PROFILE_SNAPSHOT_H

#include "profile/process.h"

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

#endif
