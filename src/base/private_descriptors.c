/* A thread that is alone needs only to hold signals back. Otherwise the work goes to a new thread,
 * which leaves the process's table of descriptors for one of its own.
 *
 * A child process would show in wait() and in the program's RUSAGE_CHILDREN. This thread is not
 * pthread_create's either, which a signal handler may not call. It borrows the thread-local storage
 * of its caller, who sleeps meanwhile, so the C library and the sanitizers take it for the caller.
 *
 * POSIX locks belong to a table, so closing the new table's copies releases none. */
#include "base/private_descriptors.h"

#include "base/bare_thread.h"
#include "base/guard.h"
#include "base/kernel_files.h"
#include "base/system_calls.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Only the pages that are used take memory. */
enum { STACK_BYTES = 256 << 10 };

struct errand {
  void (*work)(void *data);
  void *data;
  bool done;
};

static void close_copy(int listing, long descriptor, void *unused) {
  (void)unused;
  if (descriptor != listing) syscall(SYS_close, descriptor);
}

/* The copies go at once, as they would keep the program's pipes and sockets open. */
static bool take_empty_table(void) {
  if (syscall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE) == 0) return true;
  if (syscall(SYS_unshare, CLONE_FILES) != 0) return false;
  sct_each_numbered_file("/proc/thread-self/fd", close_copy, NULL);
  return true;
}

static int run_errand(void *argument) {
  struct errand *errand = argument;
  errand->done = take_empty_table();
  if (errand->done) errand->work(errand->data);
  return 0;
}

/* The new thread shares its caller's thread-local variables, and so ThreadSanitizer's state. The
 * caller must leave that alone until the thread has ended. */
__attribute__((noinline)) SCT_UNSANITIZED static void run_on_new_thread(struct errand *errand,
                                                                        char *stack) {
  _Atomic pid_t running = 0;
  pid_t thread = sct_start_bare_thread(run_errand, stack + STACK_BYTES, errand, &running);
  if (thread < 0) return;
  while (running) syscall(SYS_futex, &running, FUTEX_WAIT, thread, NULL);
  /* The kernel counts it a moment longer, and the program may be about to need a single thread. */
  while (syscall(SYS_tgkill, getpid(), thread, 0) == 0) syscall(SYS_sched_yield);
}

/* The stack is new each time. A program's ThreadSanitizer cannot see libsct's atomics, and would
 * report a race on one that threads pass on. */
static bool run_elsewhere(struct errand errand) {
  char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return false;
  run_on_new_thread(&errand, stack);
  munmap(stack, STACK_BYTES);
  return errand.done;
}

/* The child of a fork has one thread of its own, so any more are an emulator's. qemu cannot start a
 * thread there. */
static int threads_when_alone = 1;
static void count_in_child(void) {
  SCT_KEEP_ERRNO;
  int threads = sct_count_own_threads();
  threads_when_alone = threads > 1 ? threads : 1;
}

/* Early, so that it comes before the other handlers of libsct's, which open files. */
__attribute__((constructor(101))) static void watch_forks(void) {
  pthread_atfork(NULL, NULL, count_in_child);
}

bool sct_with_private_descriptors(void (*work)(void *data), void *data) {
  SCT_KEEP_ERRNO;
  SCT_BLOCK_SIGNALS(SCT_ALL_SIGNALS);
  if (sct_count_own_threads() != threads_when_alone)
    return run_elsewhere((struct errand){.work = work, .data = data});
  work(data);
  return true;
}

struct reading {
  const char *path;
  bool (*take)(char *line, void *data);
  void *data;
};

static void read_lines(void *argument) {
  const struct reading *reading = argument;
  sct_each_line(AT_FDCWD, reading->path, reading->take, reading->data);
}

void sct_each_kernel_line(const char *path, bool (*take)(char *line, void *data), void *data) {
  sct_with_private_descriptors(read_lines, &(struct reading){path, take, data});
}

bool sct_find_kernel_line(const char *path, const char *start, char *rest, size_t size) {
  *rest = '\0';
  struct sct_line_search search = {start, rest, size, false};
  sct_each_kernel_line(path, sct_take_wanted_line, &search);
  return search.found;
}
