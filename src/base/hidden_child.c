/* A child that is cloned with no exit signal is hidden from SIGCHLD and wait(), but execve undoes
 * that. So the hidden child is a keeper that never calls execve: it starts the helper as its own
 * child, and waits for it.
 *
 * Until execve both share the calling thread's memory, and with it that thread's errno and the
 * state of any sanitizer or tool that wraps the C library. So they make only raw system calls. */
#include "base/hidden_child.h"

#include "base/bare_thread.h"
#include "base/lock.h"
#include "base/system_calls.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* Only the pages that are used take memory. */
static const size_t STACK_BYTES = 512 << 10;

/* The program may have closed its standard streams, so that ours have their numbers. */
SCT_UNSANITIZED static long above_standard_streams(int descriptor) {
  return descriptor > STDERR_FILENO ? descriptor
                                    : syscall(SYS_fcntl, descriptor, F_DUPFD, STDERR_FILENO + 1);
}

SCT_UNSANITIZED static int become_helper(void *argument) {
  static const char failure[] = "it cannot be executed\n";
  const struct sct_hidden_child *child = argument;
  long socket = above_standard_streams(child->helpers_socket);
  long output = child->output < 0 ? socket : above_standard_streams(child->output);
  syscall(SYS_dup3, socket, STDIN_FILENO, 0);
  syscall(SYS_dup3, output, STDOUT_FILENO, 0);
  syscall(SYS_dup3, socket, STDERR_FILENO, 0);
  if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) != 0)
    for (int other = STDERR_FILENO + 1; other < child->descriptor_limit; other++)
      syscall(SYS_close, other);
  syscall(SYS_execve, child->arguments[0], child->arguments, child->environment);
  syscall(SYS_write, STDERR_FILENO, failure, sizeof failure - 1);
  return 1;
}

SCT_UNSANITIZED static int keep(void *argument) {
  const struct sct_hidden_child *child = argument;
  /* The keeper shares the program's descriptors, so it would hold them open after its death. */
  syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  int helper = -1;
  if (syscall(SYS_getppid) == child->program)
    helper = sct_plain_clone(become_helper, child->stacks + STACK_BYTES,
                             CLONE_VM | CLONE_VFORK | SIGCHLD, argument);
  syscall(SYS_close, child->helpers_socket);
  if (helper > 0) syscall(SYS_wait4, helper, NULL, 0, NULL);
  return 0;
}

/* Returns 0 or an errno value. The program's signal handlers must not run in the keeper. */
static int start_keeper(struct sct_hidden_child *child) {
  SCT_BLOCK_PROGRAMS_SIGNALS;
  /* Valgrind knows clone with these three flags, and ends the program for CLONE_VM alone. */
  child->keeper = sct_plain_clone(keep, child->stacks + 2 * STACK_BYTES,
                                  CLONE_VM | CLONE_FS | CLONE_FILES, child);
  return child->keeper < 0 ? errno : 0;
}

static int start_on_socket(struct sct_hidden_child *child) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return errno;
  child->socket = ends[0];
  /* The keeper closes this one unseen by ThreadSanitizer, so it must be made unseen too. Otherwise
   * the next thread that gets its number is reported for a race. */
  child->helpers_socket = (int)syscall(SYS_fcntl, ends[1], F_DUPFD_CLOEXEC, 0);
  int error = child->helpers_socket < 0 ? errno : 0;
  close(ends[1]);
  if (!error) error = start_keeper(child);
  if (error) {
    close(ends[0]);
    if (child->helpers_socket >= 0) syscall(SYS_close, child->helpers_socket);
    return error;
  }
  /* Until the helper runs, errno may change under this thread, so any failure counts as EINTR. */
  while (poll(&(struct pollfd){.fd = child->socket, .events = POLLIN}, 1, -1) < 0) continue;
  return 0;
}

int sct_hidden_child_start(struct sct_hidden_child *child, char *const *arguments,
                           char *const *environment, int output) {
  *child = (struct sct_hidden_child){
      .arguments = arguments,
      .environment = environment,
      .output = output,
      .descriptor_limit = (int)sysconf(_SC_OPEN_MAX),
      /* Through syscall, so that the loader has bound that name before the keeper uses it. */
      .program = (pid_t)syscall(SYS_getpid),
      .stacks = mmap(NULL, 2 * STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0)};
  if (child->stacks == MAP_FAILED) return errno;
  int error = start_on_socket(child);
  if (error) munmap(child->stacks, 2 * STACK_BYTES);
  return error;
}

void sct_hidden_child_end(struct sct_hidden_child *child) {
  /* Unlike close, this also holds for a copy that another thread's fork has made. */
  shutdown(child->socket, SHUT_RDWR);
  while (waitpid(child->keeper, NULL, __WCLONE) < 0 && errno == EINTR) continue;
  close(child->socket);
  munmap(child->stacks, 2 * STACK_BYTES);
}
