/* Keeps the program's errno from what a wrapper does besides the program's own call. The wrappers
 * raise no floating-point exception but inexact, so they do without the costlier SCT_GUARD. */
#ifndef SCT_INTERCEPT_PROCESS_ERRNO_KEPT_H
#define SCT_INTERCEPT_PROCESS_ERRNO_KEPT_H

#include <errno.h>

static inline void sct_errno_restore(const int *saved) { errno = *saved; }

/* When the block ends, errno is again what it is here. */
#define SCT_KEEP_ERRNO __attribute__((cleanup(sct_errno_restore), unused)) const int errno_ = errno

#endif
