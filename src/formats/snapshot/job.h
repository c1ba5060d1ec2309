/* Reading the snapshots of one job, a file at a time. */
#ifndef SCT_FORMATS_SNAPSHOT_JOB_H
#define SCT_FORMATS_SNAPSHOT_JOB_H

#include "analysis/diagnosis/job_state.h"
#include "formats/snapshot/file.h"

#include <stdio.h>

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

/* Line `line` of at most `lines` on the groups, as in "1,023 ranks in halo for 312 s"; NULL past
 * the last. If there are too many groups, the largest and the smallest stay. Free it. */
char *sct_group_line(const struct sct_job_state *state, size_t line, size_t lines);

/* What sct watch shows. */
struct sct_screen {
  const struct sct_job_state *state;
  const char *job;
  char *const *remarks;     /* up to a NULL */
  double now;               /* seconds since 1970 */
  size_t groups, hot_spots; /* at most */
};
void sct_print_screen(FILE *out, const struct sct_screen *screen);

#endif
