/* The keeper is a bare thread of the kernel's. pthread_create would not be safe in a signal
 * handler, would turn on the locks of malloc and stdio, and would keep the process alive after
 * pthread_exit in main. A bare thread has no thread-local storage, though. So its functions are
 * BARE, and do not call the C library, whose errno is that of another thread. */
#include "intercept/process/stderr_keeper.h"

#include "base/bare_thread.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#if __has_attribute(disable_sanitizer_instrumentation)
#define UNSANITIZED __attribute__((no_sanitize("address"), disable_sanitizer_instrumentation))
#else
#define UNSANITIZED __attribute__((no_sanitize("address", "thread")))
#endif
#if __has_attribute(no_stack_protector)
#define BARE UNSANITIZED __attribute__((no_stack_protector))
#else
#define BARE UNSANITIZED __attribute__((optimize("no-stack-protector")))
#endif

enum { LINK_BYTES = 256 };

/* A system call that returns the negative of its error, and leaves errno alone. */
BARE static long kernel(long number, long a, long b, long c, long d) {
#if defined __x86_64__
  register long r10 __asm__("r10") = d;
  __asm__ volatile("syscall"
                   : "+a"(number)
                   : "D"(a), "S"(b), "d"(c), "r"(r10)
                   : "rcx", "r11", "memory");
  return number;
#elif defined __aarch64__
  register long x8 __asm__("x8") = number, x0 __asm__("x0") = a, x1 __asm__("x1") = b,
                   x2 __asm__("x2") = c, x3 __asm__("x3") = d;
  __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2), "r"(x3) : "memory");
  return x0;
#else
#define KERNEL_SETS_ERRNO
  long result = syscall(number, a, b, c, d);
  return result < 0 ? -errno : result;
#endif
}

enum state {
  ABSENT,
  BUSY,    /* a thread of the program's is starting the keeper, or preparing a request */
  IDLE,    /* only from here does the keeper end */
  RENEWED, /* the program has closed its stderr once more, so the second starts afresh */
  ASKED,   /* to write the request */
};

static atomic_int state;
atomic_int sct_keepers_id;
static atomic_bool is_awaited, stays;
static struct {
  const char *bytes;
  size_t size;
} request;

BARE static void announce(enum state next) {
  state = next;
  kernel(SYS_futex, (long)&state, FUTEX_WAKE, INT_MAX, 0);
}

BARE static bool change(int from, enum state to) {
  return atomic_compare_exchange_strong(&state, &from, to);
}

BARE static void wait_while(atomic_int *word, int value) {
  while (*word == value) kernel(SYS_futex, (long)word, FUTEX_WAIT, value, 0);
}

BARE static bool has_room_within(long seconds) {
  struct pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
  struct timespec left = {.tv_sec = seconds};
  long ready = -EINTR;
  while (ready == -EINTR) ready = kernel(SYS_ppoll, (long)&stream, 1, (long)&left, 0);
  return ready != 0;
}

/* A pipe that grows needs no waiting for. */
BARE static bool make_room(void) {
  enum { LARGEST_PIPE = 1 << 20, PATIENCE = 5 };
  if (has_room_within(0)) return true;
  long size = kernel(SYS_fcntl, STDERR_FILENO, F_GETPIPE_SZ, 0, 0);
  if (size > 0 && size < LARGEST_PIPE) kernel(SYS_fcntl, STDERR_FILENO, F_SETPIPE_SZ, 2 * size, 0);
  return has_room_within(PATIENCE);
}

BARE void sct_write_patiently(const char *bytes, size_t size) {
  while (size && make_room()) {
    /* No more than a pipe with room takes without blocking. */
    long written =
        kernel(SYS_write, STDERR_FILENO, (long)bytes, (long)(size < PIPE_BUF ? size : PIPE_BUF), 0);
    if (written == -EINTR || written == -EAGAIN) continue;
    if (written <= 0) return;
    bytes += written;
    size -= (size_t)written;
  }
}

/* Whether `visit` is true of some entry of a folder of descriptors. */
BARE static bool any_descriptor(const char *path, bool (*visit)(long folder, const char *number)) {
  static _Alignas(struct dirent64) char entries[4096];
  long folder = kernel(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_DIRECTORY, 0), size;
  bool found = false;
  while (!found && (size = kernel(SYS_getdents64, folder, (long)entries, sizeof entries, 0)) > 0) {
    for (long at = 0; !found && at < size;) {
      const struct dirent64 *entry = (const void *)(entries + at);
      found = *entry->d_name != '.' && visit(folder, entry->d_name);
      at += entry->d_reclen;
    }
  }
  kernel(SYS_close, folder, 0, 0, 0);
  return found;
}

BARE static bool close_unless_stderr(long folder, const char *number) {
  long descriptor = 0;
  for (; *number; number++) descriptor = 10 * descriptor + (*number - '0');
  if (descriptor != STDERR_FILENO && descriptor != folder) kernel(SYS_close, descriptor, 0, 0, 0);
  return false;
}

/* Old kernels lack close_range, and containers tend to forbid unshare. */
BARE static bool take_stderr_alone(void) {
  bool closed = kernel(SYS_close_range, STDERR_FILENO + 1, UINT_MAX, CLOSE_RANGE_UNSHARE, 0) == 0;
  if (!closed && kernel(SYS_unshare, CLONE_FILES, 0, 0, 0) != 0) return false;
  kernel(SYS_close, STDIN_FILENO, 0, 0, 0);
  kernel(SYS_close, STDOUT_FILENO, 0, 0, 0);
  if (!closed) any_descriptor("/proc/thread-self/fd", close_unless_stderr);
  return true;
}

/* By the text of the links, as stat would ask the servers of the program's files. */
BARE static bool leads_to_kept_stream(long folder, const char *link) {
  static char kept[LINK_BYTES], other[LINK_BYTES];
  long size =
      kernel(SYS_readlinkat, AT_FDCWD, (long)"/proc/thread-self/fd/2", (long)kept, LINK_BYTES);
  if (size <= 0 || kernel(SYS_readlinkat, folder, (long)link, (long)other, LINK_BYTES) != size)
    return false;
  while (size && kept[size - 1] == other[size - 1]) size--;
  return !size;
}

/* /proc/self has the program's descriptors. While one of them holds the stream open, as a shell's
 * does during a redirection, ours delays nobody. */
BARE static bool ends_now(void) {
  static const char farewell[] = "sct: no summary will follow, as the program runs on without "
                                 "this stderr. sct run -o FILE keeps the profile\n";
  if (leads_to_kept_stream(AT_FDCWD, "/proc/self/fd/2")) return change(IDLE, ABSENT);
  if (!is_awaited || any_descriptor("/proc/self/fd", leads_to_kept_stream) || stays ||
      !change(IDLE, ABSENT))
    return false;
  sct_write_patiently(farewell, sizeof farewell - 1);
  return true;
}

BARE static int keep(void *unused) {
  static const struct timespec second = {.tv_sec = 1};
  (void)unused;
  kernel(SYS_prctl, PR_SET_NAME, (long)"sct-stderr", 0, 0);
  bool has_stream = take_stderr_alone();
  announce(has_stream ? IDLE : ABSENT);
  while (has_stream) {
    int now = state;
    if (now == ASKED) {
      sct_write_patiently(request.bytes, request.size);
      announce(IDLE);
    } else if (now == RENEWED) {
      change(RENEWED, IDLE);
    } else if (kernel(SYS_futex, (long)&state, FUTEX_WAIT, now, (long)&second) == -ETIMEDOUT) {
      has_stream = !ends_now();
    }
  }
  return 0;
}

/* The keeper inherits the mask, and so never runs a handler. Nor may a handler interrupt a thread
 * that has made the state BUSY. Not pthread_sigmask, which leaves out glibc's own signals. */
static uint64_t set_mask(uint64_t mask) {
  uint64_t before = 0;
  kernel(SYS_rt_sigprocmask, SIG_SETMASK, (long)&mask, (long)&before, sizeof mask);
  return before;
}

/* Makes the state BUSY, and gives the one before. */
static enum state claim(void) {
  for (;;) {
    int now = state;
    if (now == BUSY || now == ASKED)
      wait_while(&state, now);
    else if (change(now, BUSY))
      return now;
  }
}

static bool launch(void) {
#ifdef KERNEL_SETS_ERRNO
  return false;
#endif
  static _Alignas(16) char stack[1 << 14];
  for (int earlier; (earlier = sct_keepers_id);) wait_while(&sct_keepers_id, earlier);
  return sct_start_bare_thread(keep, stack + sizeof stack, NULL, &sct_keepers_id) > 0;
}

void sct_keeper_start(bool awaited) {
  uint64_t mask = set_mask(UINT64_MAX);
  is_awaited = awaited;
  if (claim() != ABSENT)
    announce(RENEWED);
  else if (launch())
    wait_while(&state, BUSY);
  else
    announce(ABSENT);
  set_mask(mask);
}

void sct_keeper_forget(void) {
  state = ABSENT;
  sct_keepers_id = 0;
}

void sct_keeper_stay(void) { stays = true; }

void sct_keeper_write(const char *bytes, size_t size) {
  uint64_t mask = set_mask(UINT64_MAX);
  bool present = claim() != ABSENT;
  request.bytes = bytes;
  request.size = size;
  announce(present ? ASKED : ABSENT);
  wait_while(&state, ASKED);
  set_mask(mask);
}
