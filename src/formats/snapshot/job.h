/* Reading the snapshots of one job, a file at a time. */
#ifndef SCT_FORMATS_SNAPSHOT_JOB_H
#define SCT_FORMATS_SNAPSHOT_JOB_H

#include "analysis/diagnosis/job_state.h"
#include "formats/snapshot/file.h"

#define SCT_NO_SNAPSHOTS                                                                           \
  "this folder holds no snapshots. A job that runs with SCT_SNAPSHOT_DIR set to it saves its "     \
  "first within SCT_SNAPSHOT_INTERVAL seconds (60 unless set)"

struct sct_snapshot_job {
  const char *folder, *wanted; /* see sct_find_job */
  bool show_progress;
  /* Unless NULL, it gets each good snapshot, in the order of the ranks. */
  void (*visit)(const struct sct_snapshot *snapshot, void *data);
  void *data;

  char name[SCT_JOB_NAME_BYTES]; /* empty if the folder has no snapshots */
  struct sct_job_state state;
  /* Sentences on missing, unreadable and stale ranks, and on other jobs; then NULL. */
  char *remarks[5];
};

/* Fills the fields from `name` on, which must be zeros. Returns NULL, or the cause of a failure, to
 * be freed; the job must be freed either way. */
char *sct_snapshot_job_read(struct sct_snapshot_job *job);
void sct_snapshot_job_free(struct sct_snapshot_job *job);

#endif
