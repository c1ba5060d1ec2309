/* Measures one call on a descriptor. Nothing marks a thread as being inside a call, so it may leave
 * one by cancellation or longjmp. */
#ifndef SCT_INTERCEPT_IO_CALL_H
#define SCT_INTERCEPT_IO_CALL_H

#include "base/likely.h"
#include "intercept/io/descriptors.h"

#include <sys/types.h>

struct sct_io_call {
  uint64_t began; /* 0 if the call does not count */
  int descriptor;
  unsigned transfers; /* that the thread had booked before */
};

static inline bool sct_io_is_watched(void) { return sct_core && !sct_call_depth; }

/* For use in a wrapper itself. */
#define SCT_FILE_CALLER(formats) ((struct sct_file_caller){__builtin_return_address(0), formats})

/* For a call that will give a descriptor, and that ends with sct_io_opened. */
struct sct_io_call sct_io_begin_opening(void);
void sct_io_opened(struct sct_io_call call, int descriptor, struct sct_file_caller caller);

struct sct_io_call sct_io_begin(int descriptor);
/* Amounts below 0, as from a failed call, are none. */
void sct_io_end(struct sct_io_call call, ssize_t bytes_read, ssize_t bytes_written,
                struct sct_file_caller caller);

struct sct_io_call sct_io_begin_closing(int descriptor);
void sct_io_closed(struct sct_io_call call, struct sct_file_caller caller);

/* A whole wrapper. `bytes_read` and `bytes_written` may use `result`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define SCT_WRAP_IO(...) SCT_WRAP_FILE_CALL(false, __VA_ARGS__)
#define SCT_WRAP_FORMATTED_IO(...) SCT_WRAP_FILE_CALL(true, __VA_ARGS__)
#define SCT_WRAP_FILE_CALL(formats, type, name, parameters, arguments, descriptor, bytes_read,     \
                           bytes_written)                                                          \
  SCT_WRAP(type, name, parameters) {                                                               \
    struct sct_io_call call = sct_io_begin(sct_io_is_watched() ? (descriptor) : -1);               \
    type result = SCT_NEXT(name) arguments;                                                        \
    if (SCT_LIKELY(call.began))                                                                    \
      sct_io_end(call, (ssize_t)(bytes_read), (ssize_t)(bytes_written), SCT_FILE_CALLER(formats)); \
    return result;                                                                                 \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
