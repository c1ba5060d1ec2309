/* The thread is a bare one of the kernel's. pthread_create would not be safe in a signal handler,
 * and would turn on the locks of malloc and stdio for good. A bare thread has no thread-local
 * storage, though. So its functions are BARE, and do not call the C library, whose errno is that of
 * another thread. */
#include "intercept/process/bare_timer.h"

#include "base/bare_thread.h"
#include "base/system_calls.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>

#if __has_attribute(no_stack_protector)
#define BARE SCT_UNSANITIZED __attribute__((no_stack_protector))
#else
#define BARE SCT_UNSANITIZED __attribute__((optimize("no-stack-protector")))
#endif

static atomic_int running, is_stopped;
static pid_t thread;

BARE void sct_close_now(const struct sct_closing *closing) {
  static struct stat now;
  static struct timespec no_wait;
  struct pollfd stream = {.fd = *closing->descriptor, .events = POLLOUT};
  if (sct_system_call(SYS_fstat, stream.fd, (long)&now, 0, 0) == 0 &&
      now.st_dev == closing->file->st_dev && now.st_ino == closing->file->st_ino) {
    if (sct_system_call(SYS_ppoll, (long)&stream, 1, (long)&no_wait, 0) == 1 &&
        stream.revents == POLLOUT)
      sct_system_call(SYS_write, stream.fd, (long)closing->last_words, (long)closing->size, 0);
    sct_system_call(SYS_close, stream.fd, 0, 0, 0);
  }
  *closing->descriptor = -1;
}

/* The main thread may have left by the system call exit, and newer kernels then give the process
 * the status of its last thread. The main thread's is the last number of this file, or 0 while it
 * runs. */
BARE static int status_of_main_thread(void) {
  static char text[2048];
  /* It takes a table of descriptors of its own first. */
  if (sct_system_call(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE, 0) != 0) return 0;
  long file = sct_system_call(SYS_openat, AT_FDCWD, (long)"/proc/self/stat", O_RDONLY, 0);
  long size = sct_system_call(SYS_read, file, (long)text, sizeof text, 0);
  unsigned status = 0;
  for (long i = 0; i < size - 1; i++)
    status = text[i] == ' ' ? 0 : 10 * status + (unsigned)(text[i] - '0');
  return (int)(status >> 8);
}

BARE static int wait_and_close(void *argument) {
  const struct sct_closing *closing = argument;
  static struct timespec left;
  while (!is_stopped) {
    sct_system_call(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&left, 0, 0);
    left.tv_sec = closing->time.tv_sec - left.tv_sec;
    left.tv_nsec = closing->time.tv_nsec - left.tv_nsec;
    if (left.tv_nsec < 0) left.tv_sec--, left.tv_nsec += 1000000000;
    if (left.tv_sec < 0) {
      sct_close_now(closing);
      return status_of_main_thread();
    }
    sct_system_call(SYS_futex, (long)&is_stopped, FUTEX_WAIT, false, (long)&left);
  }
  return 0;
}

bool sct_bare_timer_start(const struct sct_closing *closing) {
#ifdef SCT_SYSTEM_CALL_SETS_ERRNO
  return false;
#endif
  static _Alignas(16) char stack[1 << 14];
  is_stopped = false;
  thread = sct_start_bare_thread(wait_and_close, stack + sizeof stack, (void *)closing, &running);
  return thread > 0;
}

void sct_bare_timer_stop(void) {
  if (thread <= 0) return;
  if (running) {
    is_stopped = true;
    sct_system_call(SYS_futex, (long)&is_stopped, FUTEX_WAKE, 1, 0);
    while (running) sct_system_call(SYS_futex, (long)&running, FUTEX_WAIT, thread, 0);
    /* The kernel counts it a moment longer, or until a debugger has seen it end. */
    for (int i = 0; i < 1000 && sct_system_call(SYS_tgkill, getpid(), thread, 0, 0) == 0; i++)
      sct_system_call(SYS_nanosleep, (long)&(struct timespec){.tv_nsec = 50000}, 0, 0, 0);
  }
  thread = 0;
}

void sct_bare_timer_forget(void) { running = thread = 0; }
