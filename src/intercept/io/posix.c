/* The calls that open, read, write and close by descriptor. The names with __ are those that
 * _FORTIFY_SOURCE compiles to. */
#include "intercept/io/call.h"
#include "intercept/io/next.h"
#include "intercept/process/first_stderr.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/uio.h>

#define READS(name, parameters, arguments)                                                         \
  SCT_WRAP_IO(ssize_t, name, parameters, arguments, fd, result, 0)
#define WRITES(name, parameters, arguments)                                                        \
  SCT_WRAP_IO(ssize_t, name, parameters, arguments, fd, 0, result)
#define WAITS(name, parameters, arguments) SCT_WRAP_IO(int, name, parameters, arguments, fd, 0, 0)
/* Either end may be a socket or a pipe. */
#define COPIES(name, parameters, arguments)                                                        \
  SCT_WRAP_IO(ssize_t, name, parameters, arguments, sct_descriptor_is_file(to) ? to : from,        \
              sct_descriptor_is_file(from) ? result : 0, call.descriptor == to ? result : 0)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define OPEN(name, arguments)                                                                      \
  struct sct_io_call call = sct_io_begin_opening();                                                \
  int fd = SCT_NEXT(name) arguments;                                                               \
  sct_io_opened(call, fd, SCT_FILE_CALLER(false));                                                 \
  return fd
#define OPENS(name, parameters, arguments)                                                         \
  SCT_WRAP(int, name, parameters) { OPEN(name, arguments); }
/* The caller passes a mode only where a file may be made. */
#define OPENS_WITH_MODE(name, parameters, arguments)                                               \
  SCT_WRAP(int, name, parameters) {                                                                \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    mode_t mode =                                                                                  \
        (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;          \
    va_end(rest);                                                                                  \
    OPEN(name, arguments);                                                                         \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
READS(read, (int fd, void *to, size_t size), (fd, to, size))
READS(__read_chk, (int fd, void *to, size_t size, size_t room), (fd, to, size, room))
READS(pread, (int fd, void *to, size_t size, long at), (fd, to, size, at))
READS(pread64, (int fd, void *to, size_t size, off64_t at), (fd, to, size, at))
READS(__pread_chk, (int fd, void *to, size_t size, long at, size_t room), (fd, to, size, at, room))
READS(__pread64_chk, (int fd, void *to, size_t size, off64_t at, size_t room),
      (fd, to, size, at, room))
READS(readv, (int fd, const struct iovec *parts, int count), (fd, parts, count))
READS(preadv, (int fd, const struct iovec *parts, int count, long at), (fd, parts, count, at))
READS(preadv64, (int fd, const struct iovec *parts, int count, off64_t at), (fd, parts, count, at))
READS(preadv2, (int fd, const struct iovec *parts, int count, long at, int flags),
      (fd, parts, count, at, flags))
READS(preadv64v2, (int fd, const struct iovec *parts, int count, off64_t at, int flags),
      (fd, parts, count, at, flags))

WRITES(write, (int fd, const void *from, size_t size), (fd, from, size))
WRITES(pwrite, (int fd, const void *from, size_t size, long at), (fd, from, size, at))
WRITES(pwrite64, (int fd, const void *from, size_t size, off64_t at), (fd, from, size, at))
WRITES(writev, (int fd, const struct iovec *parts, int count), (fd, parts, count))
WRITES(pwritev, (int fd, const struct iovec *parts, int count, long at), (fd, parts, count, at))
WRITES(pwritev64, (int fd, const struct iovec *parts, int count, off64_t at),
       (fd, parts, count, at))
WRITES(pwritev2, (int fd, const struct iovec *parts, int count, long at, int flags),
       (fd, parts, count, at, flags))
WRITES(pwritev64v2, (int fd, const struct iovec *parts, int count, off64_t at, int flags),
       (fd, parts, count, at, flags))

COPIES(sendfile, (int to, int from, long *at, size_t size), (to, from, at, size))
COPIES(sendfile64, (int to, int from, off64_t *at, size_t size), (to, from, at, size))
COPIES(copy_file_range, (int from, off64_t *at, int to, off64_t *to_at, size_t size, unsigned flags),
       (from, at, to, to_at, size, flags))

WAITS(fsync, (int fd), (fd))
WAITS(fdatasync, (int fd), (fd))
WAITS(syncfs, (int fd), (fd))
WAITS(sync_file_range, (int fd, off64_t at, off64_t size, unsigned flags), (fd, at, size, flags))
WAITS(ftruncate, (int fd, long size), (fd, size))
WAITS(ftruncate64, (int fd, off64_t size), (fd, size))
WAITS(fallocate, (int fd, int mode, long at, long size), (fd, mode, at, size))
WAITS(fallocate64, (int fd, int mode, off64_t at, off64_t size), (fd, mode, at, size))
WAITS(posix_fallocate, (int fd, long at, long size), (fd, at, size))
WAITS(posix_fallocate64, (int fd, off64_t at, off64_t size), (fd, at, size))

OPENS(creat, (const char *path, mode_t mode), (path, mode))
OPENS(creat64, (const char *path, mode_t mode), (path, mode))
OPENS(__open_2, (const char *path, int flags), (path, flags))
OPENS(__open64_2, (const char *path, int flags), (path, flags))
OPENS(__openat_2, (int folder, const char *path, int flags), (folder, path, flags))
OPENS(__openat64_2, (int folder, const char *path, int flags), (folder, path, flags))
OPENS(mkstemp, (char *pattern), (pattern))
OPENS(mkstemp64, (char *pattern), (pattern))
OPENS(mkostemp, (char *pattern, int flags), (pattern, flags))
OPENS(mkostemp64, (char *pattern, int flags), (pattern, flags))
OPENS_WITH_MODE(open, (const char *path, int flags, ...), (path, flags, mode))
OPENS_WITH_MODE(open64, (const char *path, int flags, ...), (path, flags, mode))
OPENS_WITH_MODE(openat, (int folder, const char *path, int flags, ...), (folder, path, flags, mode))
OPENS_WITH_MODE(openat64, (int folder, const char *path, int flags, ...),
                (folder, path, flags, mode))
/* clang-format on */

SCT_WRAP(int, close, (int fd)) {
  SCT_FIRST_STDERR_SURVIVES(fd, fd);
  struct sct_io_call call = sct_io_begin_closing(fd);
  int result = SCT_NEXT(close)(fd);
  sct_io_closed(call, SCT_FILE_CALLER(false));
  return result;
}
