#include "intercept/process/first_stderr.h"

#include "base/harmless_writes.h"
#include "base/private_descriptors.h"
#include "base/system_calls.h"
#include "base/thread_id.h"
#include "intercept/io/descriptors.h"
#include "intercept/process/bare_timer.h"

#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <termios.h>

/* The kernel's table grows to the copy's number, and every fork copies the table. */
enum { HIGHEST_COPY = (1 << 15) - 1 };
/* So many numbers are searched for another descriptor of the stream. */
enum { SEARCHED = 1024 };

static const char farewell[] = "sct: no summary will follow, as the program has given up this "
                               "stderr. sct run -o FILE keeps the profile\n";

static _Atomic pid_t owner;
static bool was_open, can_be_awaited;
static struct stat first;
static long first_seccomp_mode, first_seccomp_filters;

atomic_int sct_stderr_copy = -1;
/* One of the program's own that keeps the stream open, as a shell's does during a redirection. */
static atomic_int twin = -1;
static atomic_bool is_timer_owed;
static _Atomic pid_t kept_until_exit_in; /* the process whose end everybody waits for in any case */
static atomic_int pauses;

/* Under the lock. The time is 0 unless the copy is to be closed. */
static atomic_flag lock = ATOMIC_FLAG_INIT;
static struct sct_closing closing = {&sct_stderr_copy, &first, farewell, sizeof farewell - 1, {0}};

/* Calls on descriptors go straight to the kernel here, since we wrap the C library's. */

static bool is_the_stream(int descriptor) {
  struct stat now;
  return was_open && fstat(descriptor, &now) == 0 && now.st_dev == first.st_dev &&
         now.st_ino == first.st_ino;
}

static void close_copy(void) {
  if (sct_stderr_copy >= 0 && is_the_stream(sct_stderr_copy)) syscall(SYS_close, sct_stderr_copy);
  sct_stderr_copy = -1;
}

static void give_up_copy(void) {
  SCT_HARMLESS_WRITES;
  sct_close_now(&closing);
}

/* The lowest free number from `lowest` on. */
static int copy_from(int source, long lowest) {
  return (int)syscall(SYS_fcntl, source, F_DUPFD_CLOEXEC, lowest);
}

/* A number beyond the soft limit is one that the program can neither get nor ask for. */
static int copy_out_of_the_way(int source) {
  struct rlimit limit = {0};
  getrlimit(RLIMIT_NOFILE, &limit);
  int copy = -1;
  if (limit.rlim_cur > STDERR_FILENO && limit.rlim_cur <= HIGHEST_COPY &&
      limit.rlim_cur < limit.rlim_max &&
      setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0) {
    copy = copy_from(source, (long)limit.rlim_cur);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
  long number = limit.rlim_cur > HIGHEST_COPY ? HIGHEST_COPY : (long)limit.rlim_cur - 1;
  for (; copy < 0 && number > STDERR_FILENO; number--) copy = copy_from(source, number);
  return copy;
}

static bool is_awaited(void) { return can_be_awaited && kept_until_exit_in != owner; }

static int find_twin(void) {
  for (int each = 0; each < SEARCHED; each++) {
    /* fstat() on a file may have to ask its server. */
    if (each == sct_stderr_copy || sct_descriptor_known(each) == SCT_IS_FILE) continue;
    long flags = syscall(SYS_fcntl, each, F_GETFL);
    if (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY && is_the_stream(each)) return each;
  }
  return -1;
}

static long seccomp_mode(void) { return syscall(SYS_prctl, PR_GET_SECCOMP, 0L, 0L, 0L, 0L); }

static long seccomp_filters(void) {
  char text[16];
  sct_find_kernel_line("/proc/self/status", "Seccomp_filters:", text, sizeof text);
  return strtol(text, NULL, 10);
}

/* A filter of the program's own may kill it for starting a thread. A container's does not. */
static bool has_sandboxed_itself(void) {
  return seccomp_mode() != first_seccomp_mode ||
         (first_seccomp_mode > 0 && seccomp_filters() != first_seccomp_filters);
}

/* Takes the lock, and stops the timer. Returns the signal mask, which it fills: a handler must not
 * find the lock taken, and the timer's thread inherits the mask. */
static uint64_t begin_change(void) {
  uint64_t before = sct_change_mask(SIG_BLOCK, SCT_ALL_SIGNALS);
  while (atomic_flag_test_and_set(&lock))
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 100000}, NULL);
  sct_bare_timer_stop();
  return before;
}

static void end_change(const uint64_t *mask) {
  if (sct_stderr_copy < 0 || twin >= 0 || !is_awaited()) closing.time = (struct timespec){0};
  bool needs_timer = closing.time.tv_sec != 0;
  is_timer_owed = needs_timer && pauses;
  if (needs_timer && !is_timer_owed && (has_sandboxed_itself() || !sct_bare_timer_start(&closing)))
    give_up_copy();
  atomic_flag_clear(&lock);
  sct_restore_mask(mask);
}

#define CHANGE __attribute__((cleanup(end_change), unused)) const uint64_t mask_ = begin_change()

/* The child of a vfork shares our variables, but not the descriptors that they speak of. */
static bool has_copy(void) { return sct_stderr_copy >= 0 && owner == getpid(); }

static void update_timer(void) {
  if (!has_copy()) return;
  SCT_KEEP_ERRNO;
  CHANGE;
}

static bool has_room_within(int descriptor, long seconds) {
  struct pollfd stream = {.fd = descriptor, .events = POLLOUT};
  struct timespec left = {.tv_sec = seconds};
  long ready;
  do ready = syscall(SYS_ppoll, &stream, 1L, &left, NULL, 0L);
  while (ready < 0 && errno == EINTR);
  return ready != 0;
}

/* A pipe that grows needs no waiting for. */
static bool make_room(int descriptor) {
  enum { LARGEST_PIPE = 1 << 20, PATIENCE = 5 };
  if (has_room_within(descriptor, 0)) return true;
  long size = syscall(SYS_fcntl, descriptor, F_GETPIPE_SZ);
  if (size > 0 && size < LARGEST_PIPE) syscall(SYS_fcntl, descriptor, F_SETPIPE_SZ, 2 * size);
  return has_room_within(descriptor, PATIENCE);
}

/* Gives up on a reader that takes nothing, as that one may be waiting for the process to end. */
static void write_patiently(int descriptor, const char *bytes, size_t size) {
  while (size && make_room(descriptor)) {
    /* No more than a pipe with room takes without blocking. */
    long written = syscall(SYS_write, descriptor, bytes, size < PIPE_BUF ? size : PIPE_BUF);
    if (written < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (written <= 0) return;
    bytes += written;
    size -= (size_t)written;
  }
}

static void write_bytes(const char *bytes, size_t size) {
  SCT_KEEP_ERRNO;
  SCT_HARMLESS_WRITES;
  if (!owner || is_the_stream(STDERR_FILENO)) {
    write_patiently(STDERR_FILENO, bytes, size);
  } else if (has_copy()) {
    CHANGE;
    if (is_the_stream(sct_stderr_copy)) write_patiently(sct_stderr_copy, bytes, size);
  }
}

void sct_first_stderr_print(const char *text) { write_bytes(text, strlen(text)); }

void sct_first_stderr_keep_until_exit(void) {
  kept_until_exit_in = getpid();
  update_timer();
}

void sct_first_stderr_pause(void) {
  pauses++;
  update_timer();
}

void sct_first_stderr_resume(void) {
  pauses--;
  update_timer();
}

int sct_first_stderr_copy_among(long from, long to) {
  int copy = sct_stderr_copy;
  return from <= copy && copy <= to && has_copy() ? copy : -1;
}

void sct_first_stderr_move_copy(int from) {
  if (!has_copy()) return;
  SCT_KEEP_ERRNO;
  CHANGE;
  if (from != sct_stderr_copy) return;
  int moved = is_the_stream(from) ? copy_out_of_the_way(from) : -1;
  if (moved < 0) give_up_copy();
  close_copy();
  sct_stderr_copy = moved;
}

static void take_copy(void) {
  CHANGE;
  if (sct_stderr_copy >= 0) return;
  twin = STDERR_FILENO;
  sct_stderr_copy = copy_out_of_the_way(STDERR_FILENO);
  if (sct_stderr_copy < 0) sct_first_stderr_print(farewell);
}

bool sct_first_stderr_before_closing(long from, long to) {
  if (to < 0) return false;
  if (from == to) sct_first_stderr_avoid((int)from);
  bool has_stderr = from <= STDERR_FILENO && STDERR_FILENO <= to;
  if (!has_stderr && !is_timer_owed && !(twin >= 0 && from <= twin && twin <= to)) return false;
  if (!sct_core || owner != getpid()) return false;
  SCT_KEEP_ERRNO;
  if (has_stderr && is_the_stream(STDERR_FILENO)) take_copy();
  return sct_stderr_copy >= 0;
}

void sct_first_stderr_after_closing(void) {
  SCT_KEEP_ERRNO;
  CHANGE;
  if (is_the_stream(STDERR_FILENO)) close_copy();
  twin = sct_stderr_copy >= 0 && is_awaited() ? find_twin() : -1;
  if (closing.time.tv_sec) return;
  syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &closing.time);
  closing.time.tv_sec++;
}

/* From 3.12 on, which has this function, Python counts the threads in /proc after a fork, and warns
 * if there are several. The timer starts again when it closes that file. */
extern void PyErr_GetRaisedException(void) __attribute__((weak));

static void before_fork(void) {
  if (!PyErr_GetRaisedException) return;
  sct_first_stderr_pause();
  pauses--;
}

/* A daemon would otherwise keep the reader of the job's output waiting. */
static void in_child(void) {
  SCT_KEEP_ERRNO;
  close_copy();
  sct_bare_timer_forget();
  atomic_flag_clear(&lock);
  pauses = 0;
}

static void at_start_of_exit(void *unused) {
  (void)unused;
  sct_first_stderr_keep_until_exit();
}

/* What C++ uses for thread_local. exit() runs these before any handler of the program's. */
int at_thread_exit(void (*run)(void *), void *argument,
                   void *in_library) __asm__("__cxa_thread_atexit_impl");

/* The leader of a terminal's session, such as the user's shell, holds it open in any case. */
static bool may_be_awaited(bool is_terminal) {
  if (!is_terminal) return S_ISFIFO(first.st_mode) || S_ISSOCK(first.st_mode);
  pid_t leader = tcgetsid(STDERR_FILENO);
  return leader < 0 || leader == getpid();
}

const struct sct_message_stream *sct_first_stderr_note(void) {
  static struct sct_message_stream stream = {.write = write_bytes};
  if (owner == getpid()) return &stream;
  SCT_KEEP_ERRNO;
  if (!owner) pthread_atfork(before_fork, NULL, in_child);
  was_open = fstat(STDERR_FILENO, &first) == 0;
  stream.is_terminal = isatty(STDERR_FILENO);
  can_be_awaited = was_open && may_be_awaited(stream.is_terminal);
  first_seccomp_mode = seccomp_mode();
  if (first_seccomp_mode > 0) first_seccomp_filters = seccomp_filters();
  if (sct_thread_id() == getpid()) at_thread_exit(at_start_of_exit, NULL, &stream);
  owner = getpid();
  return &stream;
}
