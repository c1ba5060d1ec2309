#include "formats/snapshot/job.h"

#include "base/text.h"

#include <unistd.h>

enum { RANGES_LISTED = 64, WORTH_COUNTING = 100, LINE_WIDTH = 64 };

/* A line on stderr, which is written anew at each percent. */
static void show_progress(size_t done, size_t total) {
  size_t percent = 100 * done / total;
  if (!done || percent != 100 * (done - 1) / total)
    fprintf(stderr, "\rreading snapshots: %s of %s (%zu%%)", sct_grouped((double)done).text,
            sct_grouped((double)total).text, percent);
}

/* The files that are there, but of no use. */
struct rejects {
  size_t count;
  char *first;
  bool newer;
};

static void read_rank(struct sct_snapshot_job *job, int rank, struct rejects *rejects) {
  struct sct_snapshot snapshot = sct_snapshot_empty();
  char *failure = sct_read_snapshot(&snapshot, job->folder, job->name, rank, &rejects->newer);
  if (!failure && job->state.size && snapshot.profile.run.ranks != job->state.size)
    failure = sct_format("rank %d's is from a job of another size", rank);
  if (!failure) {
    sct_job_state_add(&job->state, &snapshot);
    if (job->visit) job->visit(&snapshot, job->data);
  } else if (!rejects->count++ || rejects->newer) {
    free(rejects->first);
    rejects->first = failure;
  } else {
    free(failure);
  }
  sct_snapshot_free(&snapshot);
}

static char *remark_on_missing(const struct sct_job_state *state) {
  sct_number_set missing = sct_missing_ranks(state);
  if (!missing.count) return NULL;
  char *ranks = sct_ranks_text(&missing, RANGES_LISTED);
  char *remark =
      sct_format("Missing: %s, with no snapshot. The figures are of the other %s of %s.", ranks,
                 sct_grouped((double)state->heard.count).text, sct_grouped(state->size).text);
  free(ranks);
  free(missing.at);
  return remark;
}

static char *remark_on_stale(const struct sct_job_state *state) {
  double oldest;
  sct_number_set stale = sct_stale_ranks(state, &oldest);
  if (!stale.count) return NULL;
  char *ranks = sct_ranks_text(&stale, RANGES_LISTED);
  char *remark = sct_format("Stale: %s, last saved %s%s before the newest snapshot.", ranks,
                            sct_set_size(&stale) > 1 ? "up to " : "",
                            sct_duration(state->newest - oldest).text);
  free(ranks);
  free(stale.at);
  return remark;
}

static char *remark_on_rejects(const struct rejects *rejects) {
  if (!rejects->count) return NULL;
  if (rejects->count == 1) return sct_format("A file was passed over: %s.", rejects->first);
  return sct_format("%s files were passed over, such as %s.",
                    sct_grouped((double)rejects->count).text, rejects->first);
}

static char *read_ranks(struct sct_snapshot_job *job) {
  struct rejects rejects = {0};
  bool counts = job->show_progress && job->ranks.count >= WORTH_COUNTING && isatty(STDERR_FILENO);
  for (size_t i = 0; i < job->ranks.count && !rejects.newer; i++) {
    if (counts) show_progress(i, job->ranks.count);
    read_rank(job, job->ranks.at[i], &rejects);
  }
  if (counts) fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
  if (rejects.newer) return rejects.first;
  sct_job_state_sort(&job->state);
  char *remarks[] = {remark_on_missing(&job->state), remark_on_rejects(&rejects),
                     remark_on_stale(&job->state), job->others ? sct_copy(job->others) : NULL};
  for (size_t i = 0, kept = 0; i < SCT_LENGTH(remarks); i++)
    if (remarks[i]) job->remarks[kept++] = remarks[i];
  char *failure =
      job->state.heard.count
          ? NULL
          : sct_format("no snapshot of job %s can be read: %s.%s%s", job->name, rejects.first,
                       job->others ? " " : "", job->others ? job->others : "");
  free(rejects.first);
  return failure;
}

char *sct_snapshot_job_read(struct sct_snapshot_job *job) {
  char *failure = sct_find_job(job);
  if (failure) return failure;
  return job->ranks.count ? read_ranks(job)
                          : sct_copy("this folder holds no snapshots. A job that runs with "
                                     "SCT_SNAPSHOT_DIR set to it saves its first within "
                                     "SCT_SNAPSHOT_INTERVAL seconds (60 unless set)");
}

void sct_snapshot_job_free(struct sct_snapshot_job *job) {
  sct_job_state_free(&job->state);
  free(job->ranks.at);
  free(job->others);
  for (char **remark = job->remarks; *remark; remark++) free(*remark);
}
