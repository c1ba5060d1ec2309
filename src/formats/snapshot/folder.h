/* Finding one job among the snapshots in a folder. */
#ifndef SCT_FORMATS_SNAPSHOT_FOLDER_H
#define SCT_FORMATS_SNAPSHOT_FOLDER_H

#include "formats/snapshot/file.h"

struct sct_job_files {
  char job[SCT_JOB_NAME_BYTES];
  SCT_ARRAY(int) ranks; /* that have a file, ascending */
  char *others;         /* a sentence on the jobs that were passed over unasked, or NULL */
};

/* Fills an empty `files` with the job that began last, of those whose name starts with `wanted` or
 * whose batch job that is; NULL wants any. Returns NULL, or the cause of a failure, to be freed. A
 * folder with no snapshots gives no ranks and no failure. */
char *sct_find_job(struct sct_job_files *files, const char *folder, const char *wanted);
void sct_job_files_free(struct sct_job_files *files);

/* Fills an empty snapshot, which must be freed either way. Returns NULL, or the file's name and
 * what is wrong with it, to be freed; `newer` is set if that is its version. */
char *sct_read_snapshot(struct sct_snapshot *snapshot, const char *folder, const char *job,
                        int rank, bool *newer);

#endif
