/* Calls that are no file I/O, but after which a descriptor's number stands for something else, or
 * by which a program finds out whether a number is in use. */
#include "base/bare_thread.h"
#include "intercept/io/descriptors.h"
#include "intercept/io/next.h"
#include "intercept/process/first_stderr.h"

#include <limits.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define GIVES_ONE(name, parameters, arguments)                                                     \
  SCT_WRAP(int, name, parameters) { return sct_descriptor_forget(SCT_NEXT(name) arguments); }
#define REPLACES(name, parameters, arguments)                                                      \
  SCT_WRAP(int, name, parameters) {                                                                \
    sct_first_stderr_avoid(fd);                                                                    \
    SCT_FIRST_STDERR_SURVIVES(copy, copy);                                                         \
    return sct_descriptor_forget(SCT_NEXT(name) arguments);                                        \
  }
#define GIVES_TWO(name, parameters, arguments)                                                     \
  SCT_WRAP(int, name, parameters) {                                                                \
    int result = SCT_NEXT(name) arguments;                                                         \
    for (int i = 0; result == 0 && i < 2; i++) sct_descriptor_forget(ends[i]);                     \
    return result;                                                                                 \
  }
/* The C library too takes one word, whether or not it was passed. */
#define CONTROLS(name)                                                                             \
  SCT_WRAP(int, name, (int fd, int command, ...)) {                                                \
    va_list list;                                                                                  \
    va_start(list, command);                                                                       \
    void *argument = va_arg(list, void *);                                                         \
    va_end(list);                                                                                  \
    sct_first_stderr_avoid(fd);                                                                    \
    return SCT_NEXT(name)(fd, command, argument);                                                  \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
REPLACES(dup2, (int fd, int copy), (fd, copy))
REPLACES(dup3, (int fd, int copy, int flags), (fd, copy, flags))
GIVES_ONE(socket, (int domain, int type, int protocol), (domain, type, protocol))
GIVES_ONE(accept, (int fd, void *address, socklen_t *size), (fd, address, size))
GIVES_ONE(accept4, (int fd, void *address, socklen_t *size, int flags), (fd, address, size, flags))
GIVES_TWO(pipe, (int *ends), (ends))
GIVES_TWO(pipe2, (int *ends, int flags), (ends, flags))
GIVES_TWO(socketpair, (int domain, int type, int protocol, int *ends),
          (domain, type, protocol, ends))
CONTROLS(fcntl)
#if __GLIBC_PREREQ(2, 28)
CONTROLS(fcntl64)
#endif
/* clang-format on */

SCT_WRAP(int, dup, (int fd)) {
  sct_first_stderr_avoid(fd);
  return sct_descriptor_forget(SCT_NEXT(dup)(fd));
}

/* A program must not find these here if its C library lacks them. */
#if __GLIBC_PREREQ(2, 34)
SCT_WRAP(int, close_range, (unsigned first, unsigned last, int flags)) {
  SCT_FIRST_STDERR_SURVIVES(first, last);
  int spared = sct_first_stderr_copy_among(first, last), result = 0;
  if (spared < 0) result = SCT_NEXT(close_range)(first, last, flags);
  if (spared >= 0 && first < (unsigned)spared)
    result = SCT_NEXT(close_range)(first, (unsigned)spared - 1, flags);
  if (spared >= 0 && last > (unsigned)spared && result == 0)
    result = SCT_NEXT(close_range)((unsigned)spared + 1, last, flags);
  sct_descriptors_forget(first, last);
  return result;
}

SCT_WRAP(void, closefrom, (int first)) {
  if (first < 0) first = 0;
  SCT_FIRST_STDERR_SURVIVES(first, INT_MAX);
  int spared = sct_first_stderr_copy_among(first, INT_MAX);
  if (first < spared && syscall(SYS_close_range, first, spared - 1, 0) != 0)
    for (int each = first; each < spared; each++) syscall(SYS_close, each);
  SCT_NEXT(closefrom)(spared < 0 ? first : spared + 1);
  sct_descriptors_forget((unsigned)first, UINT_MAX);
}
#endif
