/* How a function of the C library is wrapped, and how its next definition is found. */
#ifndef SCT_INTERCEPT_IO_NEXT_H
#define SCT_INTERCEPT_IO_NEXT_H

#include "intercept/process/connection.h"

#include <stdatomic.h>

/* Whether another tool stands between a wrapper and the C library. */
extern atomic_bool sct_io_has_layer SCT_HIDDEN;

void *sct_io_look_up(const char *name);

/* The head of a function that is exported as `name`. It has another name in C, because the
 * system's headers turn many of these into macros, inline functions or their 64-bit forms. A call
 * of sct_wrapped_NAME stays in this library, whoever else defines `name`. */
#define SCT_DEFINE_AS(type, name, parameters)                                                      \
  SCT_EXPORT type sct_exported_##name parameters __asm__(#name)                                    \
      __attribute__((alias("sct_wrapped_" #name)));                                                \
  __attribute__((used)) static type sct_wrapped_##name parameters

/* The same, and next_NAME() gives the function to pass the call on to. dlsym() is not safe in a
 * signal handler, so a constructor looks it up, unless another library's has called it before. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define SCT_WRAP(type, name, parameters)                                                           \
  typedef type name##_function parameters;                                                         \
  static inline name##_function *next_##name(void) {                                               \
    static _Atomic(name##_function *) next;                                                        \
    if (__builtin_expect(!next, 0)) next = (name##_function *)sct_io_look_up(#name);               \
    return next;                                                                                   \
  }                                                                                                \
  __attribute__((constructor)) static void find_##name(void) { next_##name(); }                    \
  SCT_DEFINE_AS(type, name, parameters)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
