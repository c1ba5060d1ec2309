/* Calls that are no file I/O, but after which a descriptor's number stands for something else. */
#include "intercept/io/descriptors.h"
#include "intercept/io/next.h"
#include "intercept/process/first_stderr.h"

#include <limits.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define GIVES_ONE(name, parameters, arguments)                                                     \
  SCT_WRAP(int, name, parameters) { return sct_descriptor_forget(SCT_NEXT(name) arguments); }
#define REPLACES(name, parameters, arguments)                                                      \
  SCT_WRAP(int, name, parameters) {                                                                \
    sct_first_stderr_survive(copy, copy);                                                          \
    return sct_descriptor_forget(SCT_NEXT(name) arguments);                                        \
  }
#define GIVES_TWO(name, parameters, arguments)                                                     \
  SCT_WRAP(int, name, parameters) {                                                                \
    int result = SCT_NEXT(name) arguments;                                                         \
    for (int i = 0; result == 0 && i < 2; i++) sct_descriptor_forget(ends[i]);                     \
    return result;                                                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
GIVES_ONE(dup, (int fd), (fd))
REPLACES(dup2, (int fd, int copy), (fd, copy))
REPLACES(dup3, (int fd, int copy, int flags), (fd, copy, flags))
GIVES_ONE(socket, (int domain, int type, int protocol), (domain, type, protocol))
GIVES_ONE(accept, (int fd, void *address, socklen_t *size), (fd, address, size))
GIVES_ONE(accept4, (int fd, void *address, socklen_t *size, int flags), (fd, address, size, flags))
GIVES_TWO(pipe, (int *ends), (ends))
GIVES_TWO(pipe2, (int *ends, int flags), (ends, flags))
GIVES_TWO(socketpair, (int domain, int type, int protocol, int *ends),
          (domain, type, protocol, ends))
/* clang-format on */

/* A program must not find these here if its C library lacks them. */
#if __GLIBC_PREREQ(2, 34)
SCT_WRAP(int, close_range, (unsigned first, unsigned last, int flags)) {
  sct_first_stderr_survive(first, last);
  int result = SCT_NEXT(close_range)(first, last, flags);
  sct_descriptors_forget(first, last);
  return result;
}

SCT_WRAP(void, closefrom, (int first)) {
  sct_first_stderr_survive(first, INT_MAX);
  SCT_NEXT(closefrom)(first);
  sct_descriptors_forget(first > 0 ? (unsigned)first : 0, UINT_MAX);
}
#endif
