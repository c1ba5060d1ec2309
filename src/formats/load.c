#include "formats/load.h"

#include "base/file.h"
#include "formats/snapshot/file.h"
#include "formats/table.h"
#include "naming/naming.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#define MOST_GIB 16

static bool starts_with(const char *text, size_t size, const char *start) {
  return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

/* Why a file that starts like this is no JSON profile, or NULL if it may be one. */
static const char *objection(const char *head, size_t size) {
  const char *first = head + strspn(head, "\xef\xbb\xbf \t\r\n");
  if (!size) return "the file is empty";
  if (*first == '{' || first == head + size) return NULL;
  if (starts_with(head, size, "\xff\xfe") || starts_with(head, size, "\xfe\xff"))
    return "the text is UTF-16; save it as UTF-8";
  if (starts_with(head, size, "\x1f\x8b")) return "the file is compressed; unpack it with gunzip";
  if (starts_with(head, size, SCT_SNAPSHOT_MAGIC))
    return "this is one rank's snapshot; name its folder";
  if (strstr(head, "--> sct_report"))
    return "this is a text report, which cannot be read back; run with SCT_OUT=json";
  return "this is not a profile: sct reads JSON profiles, HDF5 files and snapshot folders";
}

static char *read_text(struct sct_stored *stored, const char *path) {
  size_t size;
  char *text = sct_file_read(path, (size_t)MOST_GIB << 30, &size);
  if (!text)
    return errno == EFBIG ? sct_format("a profile may have %d GiB at most", MOST_GIB)
                          : sct_copy(strerror(errno));
  const char *cause = objection(text, size);
  char *error = cause ? sct_copy(cause) : sct_read_json(stored, text, size);
  free(text);
  return error;
}

/* By its first bytes, so that a large file of another kind is refused at once. */
static char *read_regular(struct sct_stored *stored, const char *path) {
  char head[512] = "";
  FILE *in = fopen(path, "re");
  if (!in) return sct_copy(strerror(errno));
  size_t size = fread(head, 1, sizeof head - 1, in);
  fclose(in);
  if (starts_with(head, size, "\x89HDF")) return sct_read_hdf5(stored, path);
  return objection(head, size) ? sct_copy(objection(head, size)) : read_text(stored, path);
}

/* Ranks save their snapshots without names. */
static char *read_folder(struct sct_stored *stored, const char *path, const char *job,
                         FILE *warnings) {
  char *error = sct_read_snapshots(stored, path, job, warnings);
  if (!error) sct_name_stored_code(stored);
  return error;
}

static char *read_any(struct sct_stored *stored, const char *path, const char *job,
                      FILE *warnings) {
  struct stat file;
  if (stat(path, &file) != 0) return sct_copy(strerror(errno));
  if (S_ISCHR(file.st_mode)) return sct_copy("this is a device, not a profile");
  if (S_ISDIR(file.st_mode)) return read_folder(stored, path, job, warnings);
  if (job) return sct_copy("--job is for a folder of snapshots");
  return S_ISREG(file.st_mode) ? read_regular(stored, path) : read_text(stored, path);
}

/* A profile states its numbers of ranks and threads, and writers size their work by them. A few
 * changed digits could so turn a small file into hours or gigabytes. A profile may rightly hold
 * only some of its job's ranks, so only sizes out of all proportion to it are refused: this much is
 * believed with no evidence, and the claims may exceed the evidence by PROPORTION. */
static const double FREE_RANKS = 1 << 20, FREE_THREADS = 4096, FREE_VALUES = 1 << 21;
static const double PROPORTION = 1024;

static double rows_held(const struct sct_stored *stored) {
  double rows = 0;
  SCT_EACH (process, stored->processes) rows += (double)process->rows.count;
  return rows;
}

/* Why the profile is refused, to be freed, or NULL. */
static char *check_claims(const struct sct_stored *stored) {
  const struct sct_run *run = &stored->profile.run;
  size_t held = stored->processes.count;
  /* A reduced profile stays small however large the job, and no writer expands it. */
  double most_ranks = held ? FREE_RANKS + PROPORTION * (double)held : SCT_MAX_RANKS;
  if (run->ranks > most_ranks)
    return sct_format("the run claims %d ranks, but the profile holds only %zu", run->ranks, held);
  SCT_EACH (context, stored->profile.contexts)
    if (context->size > fmin(most_ranks, FREE_RANKS + run->ranks))
      return sct_format("context \"%.80s\" claims %d ranks, but the run has %d", context->name,
                        context->size, run->ranks);
  if (held && run->threads > FREE_THREADS + rows_held(stored))
    return sct_format("the run claims %d threads, but the profile has only %.0f rows", run->threads,
                      rows_held(stored));
  return NULL;
}

char *sct_check_array_sizes(const struct sct_stored *stored) {
  const struct sct_profile *profile = &stored->profile;
  if (!stored->processes.count) return NULL;
  double timers = 1, held = rows_held(stored), ranks = 0;
  SCT_EACH (process, stored->processes) {
    timers = fmax(timers, (double)process->timers.count);
    held += (double)(process->timers.count + process->memberships.count);
  }
  SCT_EACH (context, profile->contexts) ranks += context->size;
  double phases = profile->run.threaded ? profile->run.threads + 1 : 1;
  double values = fmax(ranks, profile->run.ranks) * phases * timers;
  /* Every context has room for all timers, so a true profile is that much emptier. */
  if (values <= FREE_VALUES + PROPORTION * held * fmin((double)profile->contexts.count, timers))
    return NULL;
  return sct_format("the ranks and threads that the profile claims make arrays of %.0f values for "
                    "its %.0f rows; JSON and CSV hold only the rows",
                    values, rows_held(stored));
}

char *sct_load(struct sct_stored *stored, const char *path, const char *job, FILE *warnings) {
  *stored = (struct sct_stored){.profile = sct_profile_empty()};
  if (strcmp(path, "-") == 0) path = "/dev/stdin";
  char *cause = read_any(stored, path, job, warnings);
  if (!cause) cause = check_claims(stored);
  char *error = cause ? sct_format("%s: %s", path, cause) : NULL;
  free(cause);
  return error;
}
