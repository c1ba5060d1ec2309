#include "intercept/process/wrapped.h"

#include "base/clocks.h"
#include "base/private_descriptors.h"
#include "hooks/run_protocol.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Copied at the start, since programs change their environment. */
static struct {
  bool wrapped, unclaimed;
  pid_t first, reporter;
  char *output, *mark;
} job;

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
}

enum sct_role sct_run_role(void) {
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
bool sct_run_release(void) {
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

void sct_run_claim(void) {
  if (sct_run_role() == SCT_ROLE_HELPER && job.unclaimed) {
    /* A wrapper that has gone would leave the mark behind. */
    if (job.mark && kill(job.reporter, 0) == 0) mknod(job.mark, S_IFREG | S_IRUSR, 0);
    job.reporter = getpid();
    free(job.mark); /* it is for the wrapper to find */
    job.mark = NULL;
  }
  job.unclaimed = false;
  if (job.wrapped) sct_run_release();
}

bool sct_run_superseded(void) { return job.mark && unlink(job.mark) == 0; }

/* In ticks since the machine started. The name is in brackets, and may hold spaces, brackets and
 * line ends itself. So the last line counts. */
static bool take_start(char *line, void *start) {
  enum { NAME_FIELD = 2, START_FIELD = 22 };
  const char *at = strrchr(line, ')');
  for (int field = NAME_FIELD; at && field < START_FIELD; field++) at = strchr(at + 1, ' ');
  *(unsigned long long *)start = at ? strtoull(at, NULL, 10) : 0;
  return true;
}

static double age_of(pid_t process) {
  char path[40];
  unsigned long long start = 0;
  snprintf(path, sizeof path, "/proc/%ld/stat", (long)process);
  sct_each_kernel_line(path, take_start, &start);
  return start ? sct_seconds_on(CLOCK_BOOTTIME) - (double)start / (double)sysconf(_SC_CLK_TCK) : 0;
}

double sct_run_age(void) {
  double own = age_of(getpid()), scripts = job.first > 0 ? age_of(job.first) : 0;
  return scripts > own ? scripts : own;
}

const char *sct_run_output(void) { return job.output; }
