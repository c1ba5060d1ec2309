#include "sources/resources.h"

#include "base/guard.h"
#include "base/kernel_files.h"
#include "base/private_descriptors.h"
#include "base/thread_id.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { WORD_BITS = 8 * sizeof(long), MASK_WORDS = 8192 / WORD_BITS, RECENT_ENDS = 256 };
/* Nanoseconds of CPU time. Asking a briefer thread how long it waited would add over 1% to it. */
enum { BRIEF_THREAD = 5000000 };

/* What the kernel's scheduler has for one thread, or a sum of those. */
struct account {
  int64_t ran, waited;
};

static _Atomic int64_t ended_ran, ended_waited;
static atomic_ulong ended_mask[MASK_WORDS];
/* A thread is still listed for a moment after it has said that it ends. */
static atomic_long recently_ended[RECENT_ENDS], own_thread;
static atomic_uint ends;

/* getrusage's peak survives exec, and hides ours until we pass it. This is that of the program
 * before, or 0 once it is passed, or -1 until it is known. */
static _Atomic int64_t inherited_peak = -1;
/* Our own while it is hidden, and the faults until it was read. */
static _Atomic int64_t hidden_peak, faults_at_hidden_peak;

/* `threads` is the folder /proc/self/task. */
static bool read_account(int threads, long thread, struct account *account) {
  char path[40], text[96], *rest;
  snprintf(path, sizeof path, "%ld/schedstat", thread);
  /* A kernel that keeps no such statistics has no file, or one of zeros. */
  if (!sct_find_line(threads, path, "", text, sizeof text) || strcmp(text, "0 0 0") == 0)
    return false;
  account->ran = strtoll(text, &rest, 10);
  account->waited = strtoll(rest, NULL, 10);
  return true;
}

static void add_affinity(long thread, atomic_ulong *mask) {
  unsigned long own[MASK_WORDS] = {0};
  syscall(SYS_sched_getaffinity, thread, sizeof own, own);
  for (int i = 0; i < MASK_WORDS; i++)
    if (own[i]) mask[i] |= own[i];
}

static bool has_ended(long thread) {
  for (unsigned i = 0; i < RECENT_ENDS && i < ends; i++)
    if (recently_ended[i] == thread) return true;
  return false;
}

struct census {
  long caller, taker; /* these threads differ if the descriptors needed one of their own */
  atomic_ulong *mask; /* or NULL */
  struct account sum, main;
  bool known;
};

static void count_thread(int threads, long thread, void *data) {
  struct census *census = data;
  if (has_ended(thread) || (thread == census->taker && thread != census->caller)) return;
  struct account account = {0};
  census->known |= read_account(threads, thread, &account);
  census->sum.ran += account.ran;
  if (thread == getpid()) census->main = account;
  if (thread == own_thread) return;
  census->sum.waited += account.waited;
  if (census->mask) add_affinity(thread, census->mask);
}

static void take_census(void *data) {
  struct census *census = data;
  census->taker = syscall(SYS_gettid);
  census->sum = (struct account){ended_ran, ended_waited};
  sct_each_numbered_file("/proc/self/task", count_thread, census);
}

struct sct_core_times sct_core_times(void (*take_cpu)(int cpu, void *data), void *data) {
  SCT_KEEP_ERRNO;
  atomic_ulong mask[MASK_WORDS] = {0};
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  int64_t ran = sct_cpu_time_in(&usage), in_kernel = sct_nanoseconds_in(usage.ru_stime);
  struct census census = {.caller = syscall(SYS_gettid), .mask = take_cpu ? mask : NULL};
  sct_with_private_descriptors(take_census, &census);
  if (take_cpu) add_affinity(getpid(), mask);
  for (int i = 0; take_cpu && i < MASK_WORDS; i++)
    for (unsigned long bits = mask[i] | ended_mask[i]; bits; bits &= bits - 1)
      take_cpu(i * WORD_BITS + __builtin_ctzl(bits), data);
  return (struct sct_core_times){ran,
                                 census.known ? census.sum.waited : -1,
                                 ran - census.sum.ran,
                                 census.main.ran,
                                 census.main.waited,
                                 in_kernel,
                                 usage.ru_minflt};
}

static void keep_account(void *thread) {
  int threads = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_PATH | O_CLOEXEC);
  if (threads < 0) return;
  struct account account = {0};
  read_account(threads, *(long *)thread, &account);
  syscall(SYS_close, threads);
  ended_ran += account.ran;
  ended_waited += account.waited;
}

void sct_resources_end_thread(void) {
  SCT_KEEP_ERRNO;
  long thread = sct_thread_id();
  if (thread == own_thread || has_ended(thread)) return;
  if (sct_nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) >= BRIEF_THREAD)
    sct_with_private_descriptors(keep_account, &thread);
  add_affinity(0, ended_mask);
  recently_ended[ends++ % RECENT_ENDS] = thread;
}

void sct_resources_leave_out_thread(void) { own_thread = sct_thread_id(); }

void sct_resources_forked(void) {
  ends = 0;
  own_thread = 0;
  inherited_peak = -1;
  for (int i = 0; i < MASK_WORDS; i++) ended_mask[i] = 0;
}

int64_t sct_peak_memory(void) {
  char kilobytes[32];
  return sct_find_kernel_line("/proc/thread-self/status", "VmHWM:", kilobytes, sizeof kilobytes)
             ? strtoll(kilobytes, NULL, 10) * 1024
             : -1;
}

bool sct_peak_memory_quickly(int64_t *peak) {
  int64_t inherited = inherited_peak;
  /* Both give the peak of the process, but RUSAGE_SELF visits every thread for its faults. */
  struct rusage usage = {0};
  getrusage(inherited ? RUSAGE_SELF : RUSAGE_THREAD, &usage);
  *peak = (int64_t)usage.ru_maxrss * 1024;
  if (inherited >= 0 && *peak > inherited) {
    if (inherited) inherited_peak = 0;
    return true;
  }
  /* The peak grows only by faults. */
  int64_t faults = usage.ru_minflt + usage.ru_majflt;
  bool unchanged = inherited > 0 && faults == faults_at_hidden_peak;
  int64_t own = unchanged ? hidden_peak : sct_peak_memory();
  if (own < 0) own = *peak;
  hidden_peak = own;
  faults_at_hidden_peak = faults;
  inherited_peak = own < *peak ? *peak : 0;
  *peak = own;
  return unchanged;
}
