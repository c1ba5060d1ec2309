/* The snapshots of this rank, each of which replaces the one before. */
#ifndef SCT_SESSION_SNAPSHOTS_STORE_H
#define SCT_SESSION_SNAPSHOTS_STORE_H

#include "profile/snapshot.h"

#include <stdint.h>

/* A rank's totals by timer name, from which the next snapshot tells what the timers have gained,
 * and so where time is going now. All zeros is that of a rank that has just started. */
struct sct_name_totals {
  struct sct_names names;
  SCT_ARRAY(struct sct_gain) of_name;
  double elapsed;
};

void sct_name_totals_free(struct sct_name_totals *totals);

/* Sets the snapshot's window and gains, and fills the empty `now` for the next time. */
void sct_snapshot_set_gains(struct sct_snapshot *snapshot, const struct sct_name_totals *before,
                            struct sct_name_totals *now);

struct sct_snapshot_plan {
  const char *folder;
  double interval;
  int rank, size;
  bool mpi;
  bool whole_run; /* see struct sct_capture_request */
};

struct sct_snapshot_store {
  struct sct_snapshot_plan plan; /* with an absolute folder of its own */
  uint64_t identity;
  double began;
  char *path; /* NULL until a snapshot has been written */
  struct sct_name_totals totals;
};

/* Does all that is not safe beside the program's threads, so call it on one of them. False, after
 * a warning, if that failed. Close the store either way. */
bool sct_snapshot_store_open(struct sct_snapshot_store *store,
                             const struct sct_snapshot_plan *plan);
void sct_snapshot_store_close(struct sct_snapshot_store *store);

/* Returns 0, or an errno value; the previous snapshot then stays. */
int sct_snapshot_store_save(struct sct_snapshot_store *store, enum sct_occasion occasion);

/* The same on all `size` ranks of one launch. It reads the environment, so call it on a thread of
 * the program's, inside sct_try(). */
uint64_t sct_job_identity(int size);

#endif
