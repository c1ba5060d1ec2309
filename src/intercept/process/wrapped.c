#include "intercept/process/wrapped.h"

#include "hooks/run_protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Above the descriptors that scripts pick by number. */
enum { SPARE_DESCRIPTOR = 200 };

/* Copied at the start, since programs change their environment. */
static struct {
  bool wrapped, unclaimed;
  pid_t first, reporter;
  char *output, *mark;
} job;

static int first_stderr = -1;
static struct stat first_stderr_file;

static bool first_stderr_is_open(void) {
  struct stat file;
  return fstat(first_stderr, &file) == 0 && file.st_dev == first_stderr_file.st_dev &&
         file.st_ino == first_stderr_file.st_ino;
}

/* A daemon that kept the copy would keep whoever reads the job's output waiting. */
static void drop_stderr(void) {
  if (first_stderr_is_open()) close(first_stderr);
  first_stderr = -1;
}

static void keep_stderr(void) {
  if (first_stderr >= 0) return;
  int programs_errno = errno;
  /* The number must also be below the limit on open files. */
  for (int least = SPARE_DESCRIPTOR; first_stderr < 0 && least > STDERR_FILENO; least /= 2)
    first_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, least);
  fstat(STDERR_FILENO, &first_stderr_file);
  pthread_atfork(NULL, NULL, drop_stderr);
  errno = programs_errno;
}

static char *copy_of(const char *variable) {
  const char *value = getenv(variable);
  return value ? strdup(value) : NULL;
}

static void read_job(void) {
  const char *pid = getenv(SCT_RUN_PID);
  if (!pid) return;
  job.wrapped = true;
  job.unclaimed = *pid != '\0';
  job.first = job.reporter = (pid_t)strtol(pid, NULL, 10);
  job.output = copy_of(SCT_RUN_OUTPUT);
  job.mark = copy_of(SCT_RUN_MARK);
  if (job.reporter == getpid()) keep_stderr();
}

enum sct_role sct_wrapped_role(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_job);
  if (!job.wrapped) return SCT_ROLE_LINKED;
  return job.reporter == getpid() ? SCT_ROLE_PROGRAM : SCT_ROLE_HELPER;
}

static bool is_ours(const char *entry, size_t length) {
  const char *slash = memrchr(entry, '/', length);
  const char *name = slash ? slash + 1 : entry;
  return strncmp(name, SCT_RUN_WRAPPERS, strlen(SCT_RUN_WRAPPERS)) == 0 ||
         strncmp(name, SCT_RUN_LIBRARY, strlen(SCT_RUN_LIBRARY)) == 0;
}

/* In place, because setenv() is not safe beside the threads that MPI has started. */
bool sct_wrapped_release(void) {
  char *pid = getenv(SCT_RUN_PID), *list = getenv("LD_PRELOAD");
  if (pid) *pid = '\0';
  bool found = false;
  for (char *entry = list; entry && *entry;) {
    char *start = entry + strspn(entry, ": ");
    size_t length = strcspn(start, ": ");
    if (is_ours(start, length)) {
      memmove(entry, start + length, strlen(start + length) + 1);
      found = true;
    } else {
      entry = start + length;
    }
  }
  return found;
}

void sct_wrapped_claim(void) {
  if (sct_wrapped_role() == SCT_ROLE_HELPER && job.unclaimed) {
    /* A wrapper that has gone would leave the mark behind. */
    if (job.mark && kill(job.reporter, 0) == 0) mknod(job.mark, S_IFREG | S_IRUSR, 0);
    job.reporter = getpid();
    keep_stderr();
  }
  job.unclaimed = false;
  if (job.wrapped) sct_wrapped_release();
}

bool sct_wrapped_superseded(void) { return job.mark && unlink(job.mark) == 0; }

pid_t sct_wrapped_first_process(void) { return job.first > 0 ? job.first : getpid(); }

const char *sct_wrapped_output(void) { return job.output; }

static void print_without_sigpipe(void (*print)(void)) {
  struct sigaction ignore = {.sa_handler = SIG_IGN}, before;
  sigaction(SIGPIPE, &ignore, &before);
  print();
  fflush(stderr);
  sigaction(SIGPIPE, &before, NULL);
}

void sct_wrapped_print(void (*print)(void)) {
  /* Without the copy, descriptor 2 may by now be one of the program's data files. */
  struct stat now;
  bool same = fstat(STDERR_FILENO, &now) == 0 && now.st_dev == first_stderr_file.st_dev &&
              now.st_ino == first_stderr_file.st_ino;
  static FILE *ours; /* never closed: another thread may have just read it from stderr */
  if (!ours && first_stderr_is_open()) ours = fdopen(first_stderr, "w");
  if (!ours && !same) ours = fopen("/dev/null", "we");
  FILE *programs = stderr;
  if (ours) stderr = ours;
  print_without_sigpipe(print);
  stderr = programs;
}
