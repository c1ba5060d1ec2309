#include "base/file.h"

#include "base/memory.h"
#include "base/private_descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { DRAFT_BYTES = PATH_MAX + 64 };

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

static int publish(const char *draft, const char *path) {
  do {
    int error = set_aside(path);
    if (error) return error;
    /* Unlike rename, link fails if another writer took the name in between. */
    if (link(draft, path) == 0) return 0;
  } while (errno == EEXIST);
  return rename(draft, path) == 0 ? 0 : errno;
}

/* Makes a new file beside `path`, and gives its descriptor or -1. */
static int open_draft(const char *path, char draft[DRAFT_BYTES]) {
  static atomic_uint drafts;
  int file;
  do {
    snprintf(draft, DRAFT_BYTES, "%s.%ld-%u.part", path, (long)getpid(), drafts++);
    file = (int)syscall(SYS_openat, AT_FDCWD, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (file < 0 && errno == EEXIST);
  return file;
}

static int write_whole(const char *path, sct_file_filler *fill, void *data) {
  char draft[DRAFT_BYTES];
  int file = open_draft(path, draft);
  if (file < 0) return errno;
  FILE *out = fdopen(file, "w");
  int error = fill_and_close(out, draft, fill, data);
  if (!out) close(file);
  if (!error) error = publish(draft, path);
  unlink(draft);
  return error;
}

/* These may lead to a regular file, which belongs to whoever redirected the stream. */
static bool names_stream(const char *path) {
  static const char *const streams[] = {"/dev/std", "/dev/fd/", "/proc/"};
  for (size_t i = 0; i < SCT_LENGTH(streams); i++)
    if (strncmp(path, streams[i], strlen(streams[i])) == 0) return true;
  return false;
}

static bool is_device(const char *path) {
  struct stat status;
  return names_stream(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

/* Not realpath, which fails if the last link leads to a file that is still to be made. */
static int follow_links(const char *path, char target[PATH_MAX]) {
  if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX) return ENAMETOOLONG;
  /* The kernel refuses loops, and links that a stranger has left in a folder such as /tmp. */
  while (!names_stream(target)) {
    if (access(target, F_OK) != 0 && errno != ENOENT) return errno;
    char link[PATH_MAX];
    ssize_t length = readlink(target, link, sizeof link);
    if (length <= 0) break;
    char *name = *link == '/' ? target : basename(target);
    if (name - target + length >= PATH_MAX) return ENAMETOOLONG;
    *(char *)mempcpy(name, link, (size_t)length) = '\0';
  }
  return 0;
}

/* A plain open would wait for ever on a FIFO that nobody reads. A reader that was started together
 * with us gets a second to arrive. */
static FILE *open_device(const char *path) {
  enum { ATTEMPTS = 20, PAUSE_MS = 50 };
  int file, attempt = 0;
  while ((file = open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0) {
    if (errno != ENXIO || ++attempt == ATTEMPTS) return NULL;
    poll(NULL, 0, PAUSE_MS);
  }
  fcntl(file, F_SETFL, O_APPEND); /* from here on, a slow reader is waited for */
  FILE *out = fdopen(file, "a");
  if (!out) close(file);
  return out;
}

static int write_file(const char *path, enum sct_file_mode mode, sct_file_filler *fill,
                      void *data) {
  char target[PATH_MAX];
  int error = follow_links(path, target);
  if (error) return error;
  if (is_device(target)) return fill_and_close(open_device(target), target, fill, data);
  return mode == SCT_FILE_APPEND ? append(target, fill, data) : write_whole(target, fill, data);
}

bool sct_file_write(const char *path, enum sct_file_mode mode, sct_file_filler *fill, void *data) {
  errno = write_file(path, mode, fill, data);
  return errno == 0;
}

static int write_all(int file, const char *bytes, size_t size) {
  for (const char *end = bytes + size; bytes < end;) {
    long written = syscall(SYS_write, file, bytes, (size_t)(end - bytes));
    if (written < 0) return errno;
    bytes += written;
  }
  return 0;
}

struct replacement {
  const char *path, *bytes;
  size_t size;
  bool sync;
  int error;
};

static void replace(void *data) {
  struct replacement *job = data;
  char draft[DRAFT_BYTES];
  int file = open_draft(job->path, draft);
  job->error = file < 0 ? errno : write_all(file, job->bytes, job->size);
  if (file < 0) return;
  if (!job->error && job->sync && syscall(SYS_fdatasync, file) != 0 && errno != EINVAL)
    job->error = errno;
  if (syscall(SYS_close, file) != 0 && !job->error) job->error = errno;
  if (!job->error && rename(draft, job->path) != 0) job->error = errno;
  if (job->error) unlink(draft);
}

bool sct_file_replace(const char *path, const void *bytes, size_t size, bool sync) {
  struct replacement job = {path, bytes, size, sync, 0};
  /* The user has asked for this file, so it is written even where no thread can be started. */
  if (!sct_with_private_descriptors(replace, &job)) replace(&job);
  errno = job.error;
  return job.error == 0;
}

bool sct_file_can_write(const char *path) {
  char target[PATH_MAX];
  errno = follow_links(path, target);
  if (errno) return false;
  if (is_device(target)) return true;
  *basename(target) = '\0';
  return access(*target ? target : ".", W_OK | X_OK) == 0;
}

const char *sct_file_error(int error) {
  return error == ENXIO ? "nothing is reading from it" : strerror(error);
}

const char *sct_file_in_folder(const char *path) {
  struct stat status;
  if (*path && path[strlen(path) - 1] == '/') {
    sct_make_directories(path); /* if this fails, so does the writing, which gives the cause */
    return SCT_DEFAULT_NAME;
  }
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? "/" SCT_DEFAULT_NAME : "";
}

bool sct_stream_write(FILE *out, sct_file_filler *fill, void *data) {
  /* A stream of our own gathers the text into few writes, so that the lines of other processes
   * on the same terminal do not come between ours. */
  enum { GATHERED = 1 << 16 };
  fflush(out);
  char *buffer = out == stdout || out == stderr ? malloc(GATHERED) : NULL;
  int twin = buffer ? fcntl(fileno(out), F_DUPFD_CLOEXEC, 0) : -1;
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
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;
  struct stat status;
  SCT_ARRAY(char) bytes = {0};
  int error = fstat(file, &status) == 0 && (size_t)status.st_size > limit ? EFBIG : 0;
  for (ssize_t got = 1; !error && got;) {
    char *room = SCT_EXTEND(bytes, STEP);
    got = TEMP_FAILURE_RETRY(read(file, room, STEP));
    bytes.count -= STEP - (size_t)(got < 0 ? 0 : got);
    error = got < 0 ? errno : bytes.count > limit ? EFBIG : 0;
  }
  close(file);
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
