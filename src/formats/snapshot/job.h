/* Reading the snapshots of one job, a file at a time. */
#ifndef SCT_FORMATS_SNAPSHOT_JOB_H
#define SCT_FORMATS_SNAPSHOT_JOB_H

#include "analysis/diagnosis/job_state.h"
#include "formats/snapshot/file.h"

#include <stdio.h>

struct sct_snapshot_job {
  const char *folder;
  const char *wanted; /* the start of its name, or its batch job; NULL for any */
  bool show_progress;
  /* Unless NULL, it gets each good snapshot, in the order of the ranks. */
  void (*visit)(const struct sct_snapshot *snapshot, void *data);
  void *data;

  char name[SCT_JOB_NAME_BYTES];
  SCT_ARRAY(int) ranks; /* that have a file, ascending */
  char *others;         /* a sentence on the jobs that were passed over unasked, or NULL */
  struct sct_job_state state;
  /* Sentences on missing, unreadable and stale ranks, and on other jobs; then NULL. */
  char *remarks[5];
};

/* Fills the fields from `name` on, which must be zeros. Returns NULL, or the cause of a failure, to
 * be freed; the job must be freed either way. */
char *sct_snapshot_job_read(struct sct_snapshot_job *job);
void sct_snapshot_job_free(struct sct_snapshot_job *job);

/* Its first step, which fills `name`, `ranks` and `others` for the wanted job that began last. A
 * folder with no snapshots gives no ranks and no failure. */
char *sct_find_job(struct sct_snapshot_job *job);
/* Fills an empty snapshot, which must be freed either way. Returns NULL, or the file's name and
 * what is wrong with it, to be freed; `newer` is set if that is its version. */
char *sct_read_snapshot(struct sct_snapshot *snapshot, const char *folder, const char *job,
                        int rank, bool *newer);

/* Line `line` of at most `lines` on the groups, as in "1,023 ranks in halo for 312 s"; NULL past
 * the last. If there are too many groups, the largest and the smallest stay. Free it. */
char *sct_group_line(const struct sct_job_state *state, size_t line, size_t lines);

/* What sct watch shows at `now`, in seconds since 1970, with at most so many lines of each list. */
void sct_print_screen(FILE *out, const struct sct_snapshot_job *job, double now, size_t groups,
                      size_t hot_spots);

#endif
