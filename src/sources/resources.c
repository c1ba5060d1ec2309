#include "sources/resources.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WORD_BITS = 8 * sizeof(long), MASK_WORDS = 8192 / WORD_BITS, RECENT_ENDS = 256 };

static _Atomic int64_t ended_waited;
static atomic_ulong ended_mask[MASK_WORDS];
/* A thread is still listed for a moment after it has said that it ends. */
static atomic_long recently_ended[RECENT_ENDS], own_thread;
static atomic_uint ends;

/* Empty if the file cannot be read. */
static void read_text(long folder, const char *path, char *text, size_t size) {
  long file = syscall(SYS_openat, folder, path, O_RDONLY | O_CLOEXEC);
  long length = file < 0 ? 0 : syscall(SYS_read, file, text, size - 1);
  text[length > 0 ? length : 0] = '\0';
  if (file >= 0) syscall(SYS_close, file);
}

static int64_t waited_by(long folder, const char *thread) {
  char path[300], text[96], *rest;
  stpcpy(stpcpy(path, thread), "/schedstat");
  read_text(folder, path, text, sizeof text);
  /* A kernel that keeps no such statistics has no file, or one of zeros. */
  if (!*text || strcmp(text, "0 0 0\n") == 0) return -1;
  rest = strchr(text, ' ');
  return rest ? strtoll(rest, NULL, 10) : -1;
}

static void add_affinity(long thread, atomic_ulong *mask) {
  unsigned long own[MASK_WORDS] = {0};
  syscall(SYS_sched_getaffinity, thread, sizeof own, own);
  for (int i = 0; i < MASK_WORDS; i++)
    if (own[i]) mask[i] |= own[i];
}

static bool is_left_out(long thread) {
  for (unsigned i = 0; i < RECENT_ENDS && i < ends; i++)
    if (recently_ended[i] == thread) return true;
  return thread == own_thread;
}

static int64_t visit_threads(atomic_ulong *mask) {
  long folder =
      syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return -1;
  int64_t sum = ended_waited;
  bool known = false;
  _Alignas(struct dirent64) char entries[2048];
  for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < size;) {
      const struct dirent64 *entry = (const void *)(entries + at);
      at += entry->d_reclen;
      long thread = strtol(entry->d_name, NULL, 10);
      if (thread <= 0 || is_left_out(thread)) continue;
      int64_t waited = waited_by(folder, entry->d_name);
      known |= waited >= 0;
      if (waited > 0) sum += waited;
      if (mask) add_affinity(thread, mask);
    }
  }
  syscall(SYS_close, folder);
  return known ? sum : -1;
}

static int64_t nanoseconds(struct timeval time) {
  return time.tv_sec * INT64_C(1000000000) + time.tv_usec * INT64_C(1000);
}

struct sct_core_times sct_core_times(void (*take_cpu)(int cpu, void *data), void *data) {
  int error = errno;
  atomic_ulong mask[MASK_WORDS] = {0};
  /* This is the sum of the threads' schedstat, with that of all that have ended. */
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  struct sct_core_times times = {nanoseconds(usage.ru_utime) + nanoseconds(usage.ru_stime),
                                 visit_threads(take_cpu ? mask : NULL)};
  if (take_cpu) add_affinity(getpid(), mask);
  errno = error;
  for (int i = 0; take_cpu && i < MASK_WORDS; i++) {
    for (unsigned long bits = mask[i] | ended_mask[i]; bits; bits &= bits - 1) {
      int cpu = i * WORD_BITS + __builtin_ctzl(bits);
      take_cpu(cpu, data);
    }
  }
  return times;
}

void sct_resources_end_thread(void) {
  int error = errno;
  long thread = syscall(SYS_gettid);
  if (!is_left_out(thread)) {
    int64_t waited = waited_by(AT_FDCWD, "/proc/thread-self");
    add_affinity(0, ended_mask);
    recently_ended[ends++ % RECENT_ENDS] = thread;
    if (waited > 0) ended_waited += waited;
  }
  errno = error;
}

void sct_resources_leave_out_thread(void) { own_thread = syscall(SYS_gettid); }

void sct_resources_forked(void) {
  ends = 0;
  own_thread = 0;
  for (int i = 0; i < MASK_WORDS; i++) ended_mask[i] = 0;
}

int64_t sct_peak_memory(void) {
  int error = errno;
  char text[4096];
  read_text(AT_FDCWD, "/proc/self/status", text, sizeof text);
  const char *line = strstr(text, "\nVmHWM:");
  int64_t peak = line ? strtoll(line + strlen("\nVmHWM:"), NULL, 10) * 1024 : -1;
  errno = error;
  return peak;
}

bool sct_peak_watch_update(struct sct_peak_watch *watch) {
  /* Both give the peak of the process, but RUSAGE_SELF visits every thread for its faults. */
  struct rusage usage = {0};
  getrusage(watch->inherited || !watch->peak ? RUSAGE_SELF : RUSAGE_THREAD, &usage);
  int64_t peak = (int64_t)usage.ru_maxrss * 1024;
  if (watch->peak && peak > watch->inherited) {
    *watch = (struct sct_peak_watch){.peak = peak};
    return true;
  }
  /* getrusage's peak survives exec, and hides ours until we pass it. Ours grows only by faults. */
  long faults = usage.ru_minflt + usage.ru_majflt;
  if (watch->peak && faults == watch->faults) return true;
  int64_t own = sct_peak_memory();
  if (own < 0) own = peak;
  *watch = (struct sct_peak_watch){own, own < peak ? peak : 0, faults};
  return false;
}
