/* The calls on streams. glibc's stdio reaches the kernel without passing the wrappers of posix.c.
 * Bytes count as they enter or leave the stream's buffer. */
#include "intercept/io/call.h"
#include "intercept/io/next.h"
#include "intercept/process/first_stderr.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Below 0 for a stream in memory, and for the NULL of fflush() or of a failed fopen(). */
static int descriptor_of(FILE *stream) {
  SCT_KEEP_ERRNO;
  return stream ? fileno_unlocked(stream) : -1;
}

/* Some formats are written a number at a time. Such a call copies a few bytes to or from the buffer
 * of a file, which takes less than reading the clock, so only its bytes count. These members are
 * part of the C library's binary interface, as putc_unlocked compiles to them. */
static inline bool only_copies(FILE *stream, size_t bytes, bool reads) {
  enum { FEW_BYTES = 64 };
  if (bytes > FEW_BYTES || !stream || !sct_io_is_watched()) return false;
  ptrdiff_t room = reads ? stream->_IO_read_end - stream->_IO_read_ptr
                         : stream->_IO_write_end - stream->_IO_write_ptr;
  return room >= (ptrdiff_t)bytes && sct_descriptor_known(descriptor_of(stream)) == SCT_IS_FILE;
}

#define ON_STREAM(type, name, parameters, arguments, bytes_read, bytes_written)                    \
  SCT_WRAP_IO(type, name, parameters, arguments, descriptor_of(stream), bytes_read, bytes_written)
#define READS_ITEMS(name, parameters, arguments) MOVES_ITEMS(name, parameters, arguments, true)
#define WRITES_ITEMS(name, parameters, arguments) MOVES_ITEMS(name, parameters, arguments, false)
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define MOVES_ITEMS(name, parameters, arguments, reads)                                            \
  SCT_WRAP(size_t, name, parameters) {                                                             \
    bool copies = only_copies(stream, size * count, reads);                                        \
    struct sct_io_call call = {0};                                                                 \
    if (!copies) call = sct_io_begin(sct_io_is_watched() ? descriptor_of(stream) : -1);            \
    size_t result = SCT_NEXT(name) arguments;                                                      \
    ssize_t bytes = (ssize_t)(result * size), read = reads ? bytes : 0;                            \
    const struct sct_hooks *core = sct_core;                                                       \
    if (copies && core) core->calls.io_copied(read, bytes - read);                                 \
    if (call.began) sct_io_end(call, read, bytes - read, SCT_FILE_CALLER(false));                  \
    return result;                                                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
#define READS_TEXT(name, parameters, arguments)                                                    \
  ON_STREAM(char *, name, parameters, arguments, result ? strlen(result) : 0, 0)
#define READS_LINE(name, parameters, arguments)                                                    \
  ON_STREAM(ssize_t, name, parameters, arguments, result, 0)
#define WRITES_TEXT(name, parameters, arguments)                                                   \
  ON_STREAM(int, name, parameters, arguments, 0, result < 0 ? 0 : strlen(text))
#define PRINTS(name, parameters, arguments, descriptor)                                            \
  SCT_WRAP_FORMATTED_IO(int, name, parameters, arguments, descriptor, 0, result)
#define SCANS(name, parameters, arguments)                                                         \
  SCT_WRAP_FORMATTED_IO(int, name, parameters, arguments, descriptor_of(stream), 0, 0)
#define WAITS(name, parameters, arguments) ON_STREAM(int, name, parameters, arguments, 0, 0)

/* C cannot pass "..." on, so these go to the wrapper of the form that takes a list. */
#define BY_LIST(name, parameters, list_form, arguments)                                            \
  static void *choose_##name(struct sct_gate *gate, const void *caller, void *const *words) {      \
    (void)words;                                                                                   \
    return sct_io_choose_by_list(gate, caller, &sct_gate_##list_form);                             \
  }                                                                                                \
  SCT_WRAP_WITH(choose_##name, int, name, parameters) {                                            \
    va_list list;                                                                                  \
    va_start(list, format);                                                                        \
    int result = sct_wrapped_##list_form arguments;                                                \
    va_end(list);                                                                                  \
    return result;                                                                                 \
  }

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define OPENS(name, parameters, arguments) OPENS_OVER(-1, name, parameters, arguments)
#define REOPENS(name, parameters, arguments)                                                       \
  OPENS_OVER(descriptor_of(stream), name, parameters, arguments)
#define OPENS_OVER(old, name, parameters, arguments)                                               \
  SCT_WRAP(FILE *, name, parameters) {                                                             \
    int replaced = old;                                                                            \
    SCT_FIRST_STDERR_SURVIVES(replaced, replaced);                                                 \
    struct sct_io_call call = sct_io_begin_opening();                                              \
    FILE *result = SCT_NEXT(name) arguments;                                                       \
    sct_io_opened(call, descriptor_of(result), SCT_FILE_CALLER(false));                            \
    return result;                                                                                 \
  }
#define CLOSES(name)                                                                               \
  SCT_WRAP(int, name, (FILE * stream)) {                                                           \
    int descriptor = descriptor_of(stream);                                                        \
    SCT_FIRST_STDERR_SURVIVES(descriptor, descriptor);                                             \
    struct sct_io_call call = sct_io_begin_closing(descriptor);                                    \
    int result = SCT_NEXT(name)(stream);                                                           \
    sct_io_closed(call, SCT_FILE_CALLER(false));                                                   \
    return result;                                                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
READS_ITEMS(fread, (void *to, size_t size, size_t count, FILE *stream), (to, size, count, stream))
READS_ITEMS(fread_unlocked, (void *to, size_t size, size_t count, FILE *stream),
            (to, size, count, stream))
READS_ITEMS(__fread_chk, (void *to, size_t room, size_t size, size_t count, FILE *stream),
            (to, room, size, count, stream))
READS_ITEMS(__fread_unlocked_chk, (void *to, size_t room, size_t size, size_t count, FILE *stream),
            (to, room, size, count, stream))
READS_TEXT(fgets, (char *to, int size, FILE *stream), (to, size, stream))
READS_TEXT(fgets_unlocked, (char *to, int size, FILE *stream), (to, size, stream))
READS_TEXT(__fgets_chk, (char *to, size_t room, int size, FILE *stream), (to, room, size, stream))
READS_TEXT(__fgets_unlocked_chk, (char *to, size_t room, int size, FILE *stream),
           (to, room, size, stream))
READS_LINE(getline, (char **line, size_t *room, FILE *stream), (line, room, stream))
READS_LINE(getdelim, (char **line, size_t *room, int end, FILE *stream), (line, room, end, stream))
READS_LINE(__getdelim, (char **line, size_t *room, int end, FILE *stream),
           (line, room, end, stream))

WRITES_ITEMS(fwrite, (const void *from, size_t size, size_t count, FILE *stream),
             (from, size, count, stream))
WRITES_ITEMS(fwrite_unlocked, (const void *from, size_t size, size_t count, FILE *stream),
             (from, size, count, stream))
WRITES_TEXT(fputs, (const char *text, FILE *stream), (text, stream))
WRITES_TEXT(fputs_unlocked, (const char *text, FILE *stream), (text, stream))
SCT_WRAP_IO(int, puts, (const char *text), (text), descriptor_of(stdout), 0,
            result < 0 ? 0 : strlen(text) + 1)

PRINTS(vfprintf, (FILE *stream, const char *format, va_list list),
       (stream, format, list), descriptor_of(stream))
PRINTS(__vfprintf_chk, (FILE *stream, int level, const char *format, va_list list),
       (stream, level, format, list), descriptor_of(stream))
PRINTS(vprintf, (const char *format, va_list list), (format, list), descriptor_of(stdout))
PRINTS(__vprintf_chk, (int level, const char *format, va_list list),
       (level, format, list), descriptor_of(stdout))
PRINTS(vdprintf, (int fd, const char *format, va_list list), (fd, format, list), fd)
PRINTS(__vdprintf_chk, (int fd, int level, const char *format, va_list list),
       (fd, level, format, list), fd)
BY_LIST(fprintf, (FILE *stream, const char *format, ...), vfprintf, (stream, format, list))
BY_LIST(__fprintf_chk, (FILE *stream, int level, const char *format, ...),
        __vfprintf_chk, (stream, level, format, list))
BY_LIST(printf, (const char *format, ...), vprintf, (format, list))
BY_LIST(__printf_chk, (int level, const char *format, ...), __vprintf_chk, (level, format, list))
BY_LIST(dprintf, (int fd, const char *format, ...), vdprintf, (fd, format, list))
BY_LIST(__dprintf_chk, (int fd, int level, const char *format, ...),
        __vdprintf_chk, (fd, level, format, list))

/* These do not say how many bytes they took. */
SCANS(__isoc99_vfscanf, (FILE *stream, const char *format, va_list list), (stream, format, list))
BY_LIST(__isoc99_fscanf, (FILE *stream, const char *format, ...),
        __isoc99_vfscanf, (stream, format, list))
#if __GLIBC_PREREQ(2, 38)
SCANS(__isoc23_vfscanf, (FILE *stream, const char *format, va_list list), (stream, format, list))
BY_LIST(__isoc23_fscanf, (FILE *stream, const char *format, ...),
        __isoc23_vfscanf, (stream, format, list))
#endif

WAITS(fflush, (FILE *stream), (stream))
WAITS(fflush_unlocked, (FILE *stream), (stream))
WAITS(fseek, (FILE *stream, long at, int whence), (stream, at, whence))
WAITS(fseeko, (FILE *stream, long at, int whence), (stream, at, whence))
WAITS(fseeko64, (FILE *stream, off64_t at, int whence), (stream, at, whence))

OPENS(fopen, (const char *path, const char *mode), (path, mode))
OPENS(fopen64, (const char *path, const char *mode), (path, mode))
REOPENS(freopen, (const char *path, const char *mode, FILE *stream), (path, mode, stream))
REOPENS(freopen64, (const char *path, const char *mode, FILE *stream), (path, mode, stream))
OPENS(tmpfile, (void), ())
OPENS(tmpfile64, (void), ())
CLOSES(fclose)
CLOSES(pclose)
/* clang-format on */
