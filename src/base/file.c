#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct filling {
  sct_file_filler *fill;
  void *data;
  FILE *out;
  const char *name;
  int error;
};

static void run_filler(void *argument) {
  struct filling *job = argument;
  errno = 0;
  bool good = job->fill(job->out, job->name, job->data) && fflush(job->out) == 0;
  if (!good || ferror(job->out)) job->error = errno ? errno : EIO;
}

/* These helpers return 0 or an errno value. */
static int fill_stream(FILE *out, const char *name, sct_file_filler *fill, void *data) {
  struct filling job = {fill, data, out, name, 0};
  return sct_try(run_filler, &job) ? job.error : ENOMEM;
}

static int fill_and_close(FILE *out, const char *name, sct_file_filler *fill, void *data) {
  if (!out) return errno;
  int error = fill_stream(out, name, fill, data);
  return fclose(out) != 0 && !error ? errno : error;
}

static int append(const char *path, sct_file_filler *fill, void *data) {
  int lock = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (lock < 0) return errno;
  /* Some parallel file systems have no locks; the text is written all the same. */
  bool locked = flock(lock, LOCK_EX) == 0;
  off_t size = lseek(lock, 0, SEEK_END);
  int error = fill_and_close(fopen(path, "ae"), path, fill, data);
  if (error && locked && size >= 0 && ftruncate(lock, size) == 0 && size == 0) unlink(path);
  close(lock);
  return error;
}

static int set_aside(const char *path) {
  struct stat earlier;
  if (lstat(path, &earlier) != 0) return errno == ENOENT ? 0 : errno;
  char stamp[32], name[PATH_MAX + 64];
  strftime(stamp, sizeof stamp, "%F_%T", localtime_r(&earlier.st_mtime, &(struct tm){0}));
  for (int attempt = 0;; attempt++) {
    int length = snprintf(name, sizeof name, "%s_%s", path, stamp);
    if (attempt) snprintf(name + length, sizeof name - (size_t)length, "_%d", attempt);
    /* Reserve the name first: another job may be setting a file aside in the same second. */
    int reserved = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (reserved < 0 && errno == EEXIST) continue;
    if (reserved < 0) return errno;
    close(reserved);
    if (rename(path, name) == 0) return 0;
    int error = errno;
    unlink(name);
    return error == ENOENT ? 0 : error;
  }
}

static int publish(const char *draft, const char *path, enum sct_file_mode mode) {
  while (mode == SCT_FILE_KEEP) {
    int error = set_aside(path);
    if (error) return error;
    /* Unlike rename, link fails if another writer took the name in between. */
    if (link(draft, path) == 0) return 0;
    if (errno != EEXIST) break;
  }
  return rename(draft, path) == 0 ? 0 : errno;
}

static int write_whole(const char *path, enum sct_file_mode mode, sct_file_filler *fill,
                       void *data) {
  static atomic_uint drafts;
  char draft[PATH_MAX + 64];
  FILE *out;
  do {
    snprintf(draft, sizeof draft, "%s.%ld-%u.part", path, (long)getpid(), drafts++);
    out = fopen(draft, "wxe");
  } while (!out && errno == EEXIST);
  if (!out) return errno;
  int error = fill_and_close(out, draft, fill, data);
  if (!error) error = publish(draft, path, mode);
  unlink(draft);
  return error;
}

static bool is_device(const char *path) {
  /* These may lead to a regular file, which belongs to whoever redirected the stream. */
  static const char *const streams[] = {"/dev/std", "/dev/fd/", "/proc/"};
  for (size_t i = 0; i < SCT_LENGTH(streams); i++)
    if (strncmp(path, streams[i], strlen(streams[i])) == 0) return true;
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
}

bool sct_file_write(const char *path, enum sct_file_mode mode, sct_file_filler *fill, void *data) {
  errno = strlen(path) >= PATH_MAX  ? ENAMETOOLONG
          : is_device(path)         ? fill_and_close(fopen(path, "ae"), path, fill, data)
          : mode == SCT_FILE_APPEND ? append(path, fill, data)
                                    : write_whole(path, mode, fill, data);
  return errno == 0;
}

bool sct_stream_write(FILE *out, sct_file_filler *fill, void *data) {
  /* A stream of our own gathers the text into few writes, so that the lines of other processes
   * on the same terminal do not come between ours. */
  enum { GATHERED = 1 << 16 };
  fflush(out);
  char *buffer = out == stdout || out == stderr ? malloc(GATHERED) : NULL;
  int twin = buffer ? dup(fileno(out)) : -1;
  FILE *own = twin < 0 ? NULL : fdopen(twin, "w");
  if (own) setvbuf(own, buffer, _IOFBF, GATHERED);
  if (!own && twin >= 0) close(twin);
  int error = own ? fill_and_close(own, NULL, fill, data) : fill_stream(out, NULL, fill, data);
  free(buffer);
  errno = error;
  return error == 0;
}

char *sct_file_read(const char *path, size_t limit, size_t *size) {
  enum { STEP = 1 << 14 };
  FILE *in = fopen(path, "re");
  if (!in) return NULL;
  struct stat status;
  SCT_ARRAY(char) bytes = {0};
  int error = fstat(fileno(in), &status) == 0 && (size_t)status.st_size > limit ? EFBIG : 0;
  while (!error && !feof(in)) {
    char *room = SCT_EXTEND(bytes, STEP);
    bytes.count -= STEP - fread(room, 1, STEP, in);
    error = ferror(in) ? errno : bytes.count > limit ? EFBIG : 0;
  }
  fclose(in);
  *size = bytes.count;
  SCT_PUSH(bytes);
  if (error) free(bytes.at);
  errno = error;
  return error ? NULL : bytes.at;
}

bool sct_make_directories(const char *path) {
  char prefix[PATH_MAX];
  if (snprintf(prefix, sizeof prefix, "%s/", path) >= (int)sizeof prefix) {
    errno = ENAMETOOLONG;
    return false;
  }
  for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (mkdir(prefix, 0777) != 0 && errno != EEXIST) return false;
    *slash = '/';
  }
  return true;
}
