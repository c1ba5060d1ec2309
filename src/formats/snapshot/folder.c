/* Finding one job among the snapshots in a folder. */
#include "formats/snapshot/job.h"

#include "base/file.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 1 << 30, JOBS_LISTED = 5 };

struct job {
  const char *name;
  SCT_ARRAY(int) ranks;
  double began;
  char *batch, *description;
};

struct jobs {
  struct sct_names names;
  SCT_ARRAY(struct job) list;
};

static char *path_of(const char *folder, const char *job, int rank) {
  struct sct_snapshot_name name = {.rank = rank};
  snprintf(name.job, sizeof name.job, "%s", job);
  return sct_snapshot_path(folder, &name);
}

char *sct_read_snapshot(struct sct_snapshot *snapshot, const char *folder, const char *job,
                        int rank, bool *newer) {
  size_t size;
  int version = 0;
  char *path = path_of(folder, job, rank), *failure = NULL;
  char *bytes = sct_file_read(path, LARGEST_FILE, &size);
  const char *cause = bytes            ? sct_snapshot_decode(bytes, size, snapshot, &version)
                      : errno == EFBIG ? "it is larger than 1 GiB"
                                       : strerror(errno);
  if (!cause && snapshot->process.rank != rank) cause = "it is another rank's";
  *newer = version > SCT_SNAPSHOT_VERSION;
  if (*newer)
    failure = sct_format("%s has snapshot format version %d, and this sct reads up to version %d; "
                         "use a newer sct",
                         basename(path), version, SCT_SNAPSHOT_VERSION);
  else if (cause)
    failure = sct_format("%s: %s", basename(path), cause);
  free(bytes);
  free(path);
  return failure;
}

static int list_jobs(struct jobs *jobs, const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) return errno;
  for (const struct dirent *entry; errno = 0, (entry = readdir(listing));) {
    struct sct_snapshot_name name;
    if (!sct_snapshot_parse_name(entry->d_name, &name)) continue;
    size_t index = (size_t)sct_names_add(&jobs->names, name.job);
    if (index == jobs->list.count) SCT_PUSH(jobs->list)->name = jobs->names.texts.at[index];
    *SCT_PUSH(jobs->list.at[index].ranks) = name.rank;
  }
  int error = errno;
  closedir(listing);
  return error;
}

static int order_ranks(const void *a, const void *b) {
  return SCT_ORDER(*(const int *)a, *(const int *)b);
}

static void describe_by(struct job *job, const struct sct_snapshot *snapshot) {
  const struct sct_run *run = &snapshot->profile.run;
  job->began = snapshot->began;
  job->batch = run->job ? sct_copy(run->job) : NULL;
  job->description = sct_format(
      "%s (%.60s, %s rank%s, %s%s%.40s)", job->name, run->program ? basename(run->program) : "?",
      sct_grouped(run->ranks).text, run->ranks == 1 ? "" : "s", sct_local_time(job->began).text,
      run->job ? ", batch job " : "", run->job ? run->job : "");
}

/* One file tells about a job. If none can be read, the job must still not pass for an old one. */
static void describe(struct job *job, const char *folder) {
  SCT_SORT(job->ranks, order_ranks);
  SCT_EACH (rank, job->ranks) {
    struct sct_snapshot snapshot = sct_snapshot_empty();
    char *failure = sct_read_snapshot(&snapshot, folder, job->name, *rank, &(bool){false});
    if (!failure) describe_by(job, &snapshot);
    sct_snapshot_free(&snapshot);
    free(failure);
    if (job->description) return;
  }
  struct stat status;
  char *path = path_of(folder, job->name, job->ranks.at[0]);
  if (stat(path, &status) == 0) job->began = (double)status.st_mtime;
  free(path);
  job->description = sct_format("%s (unreadable)", job->name);
}

static int newest_first(const void *left, const void *right) {
  const struct job *a = left, *b = right;
  return a->began != b->began ? SCT_ORDER(b->began, a->began) : strcmp(b->name, a->name);
}

static char *list_from(const struct jobs *jobs, size_t first) {
  char *text = sct_copy(jobs->list.at[first].description);
  for (size_t i = first + 1; i < jobs->list.count && i <= first + JOBS_LISTED; i++) {
    if (i < first + JOBS_LISTED)
      sct_append(&text, "; %s", jobs->list.at[i].description);
    else
      sct_append(&text, "; and %zu more", jobs->list.count - i);
  }
  return text;
}

static struct job *choose(const struct jobs *jobs, const char *wanted) {
  if (!wanted) return jobs->list.at;
  SCT_EACH (job, jobs->list)
    if (strcasecmp(job->name, wanted) == 0) return job;
  SCT_EACH (job, jobs->list)
    if (job->batch && strcmp(job->batch, wanted) == 0) return job;
  SCT_EACH (job, jobs->list)
    if (strncasecmp(job->name, wanted, strlen(wanted)) == 0) return job;
  return NULL;
}

static char *take_job(struct sct_snapshot_job *into, struct jobs *jobs) {
  const char *wanted = into->wanted;
  SCT_EACH (job, jobs->list) describe(job, into->folder);
  SCT_SORT(jobs->list, newest_first);
  const struct job *job = choose(jobs, wanted);
  if (!job) {
    char *list = list_from(jobs, 0);
    char *failure = sct_format("there is no job '%s' here, only %s", wanted, list);
    free(list);
    return failure;
  }
  snprintf(into->name, sizeof into->name, "%s", job->name);
  memcpy(SCT_EXTEND(into->ranks, job->ranks.count), job->ranks.at, job->ranks.count * sizeof(int));
  if (wanted || jobs->list.count == 1) return NULL;
  char *list = list_from(jobs, 1);
  into->others = sct_format("This is the newest of %zu jobs in the folder, %s. Choose another with "
                            "--job: %s.",
                            jobs->list.count, job->description, list);
  free(list);
  return NULL;
}

char *sct_find_job(struct sct_snapshot_job *into) {
  struct jobs jobs = {0};
  int error = list_jobs(&jobs, into->folder);
  const char *cause =
      error == ENOTDIR ? "this is a file; name a folder of snapshots" : strerror(error);
  char *failure = error ? sct_copy(cause) : jobs.list.count ? take_job(into, &jobs) : NULL;
  SCT_EACH (job, jobs.list) {
    free(job->ranks.at);
    free(job->batch);
    free(job->description);
  }
  free(jobs.list.at);
  sct_names_free(&jobs.names);
  return failure;
}
