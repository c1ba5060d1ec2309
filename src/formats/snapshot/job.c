#include "formats/snapshot/job.h"

#include "base/text.h"
#include "formats/snapshot/folder.h"

#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

/* A line on stderr that counts, if that is a terminal and there is much to count. */
struct sct_status_line {
  const char *what; /* "reading snapshots" */
  size_t total;
  int percent; /* last shown */
  bool visible;
};

enum { WORTH_SHOWING = 100, LINE_WIDTH = 64 };

static struct sct_status_line status_line_begin(const char *what, size_t total) {
  return (struct sct_status_line){what, total, -1, total >= WORTH_SHOWING && isatty(STDERR_FILENO)};
}

static void status_line_show(struct sct_status_line *status, size_t done) {
  if (!status->visible) return;
  int percent = (int)(100 * done / status->total);
  if (percent == status->percent) return;
  status->percent = percent;
  fprintf(stderr, "\r%s: %s of %s (%d%%)", status->what, sct_grouped((double)done).text,
          sct_grouped((double)status->total).text, percent);
}

/* Wipes the line. */
static void status_line_end(const struct sct_status_line *status) {
  if (status->visible) fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}

enum { RANGES_LISTED = 64 };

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

static char *read_ranks(struct sct_snapshot_job *job, const struct sct_job_files *files) {
  struct rejects rejects = {0};
  struct sct_status_line status =
      status_line_begin("reading snapshots", job->show_progress ? files->ranks.count : 0);
  for (size_t i = 0; i < files->ranks.count && !rejects.newer; i++) {
    status_line_show(&status, i);
    read_rank(job, files->ranks.at[i], &rejects);
  }
  status_line_end(&status);
  if (rejects.newer) return rejects.first;
  sct_job_state_sort(&job->state);
  char *remarks[] = {remark_on_missing(&job->state), remark_on_rejects(&rejects),
                     remark_on_stale(&job->state), files->others ? sct_copy(files->others) : NULL};
  for (size_t i = 0, kept = 0; i < SCT_LENGTH(remarks); i++)
    if (remarks[i]) job->remarks[kept++] = remarks[i];
  char *failure =
      job->state.heard.count
          ? NULL
          : sct_format("no snapshot of job %s can be read: %s.%s%s", job->name, rejects.first,
                       files->others ? " " : "", files->others ? files->others : "");
  free(rejects.first);
  return failure;
}

char *sct_snapshot_job_read(struct sct_snapshot_job *job) {
  struct sct_job_files files = {0};
  char *failure = sct_find_job(&files, job->folder, job->wanted);
  memcpy(job->name, files.job, sizeof job->name);
  if (files.ranks.count) failure = read_ranks(job, &files);
  sct_job_files_free(&files);
  return failure;
}

void sct_snapshot_job_free(struct sct_snapshot_job *job) {
  sct_job_state_free(&job->state);
  for (char **remark = job->remarks; *remark; remark++) free(*remark);
}
