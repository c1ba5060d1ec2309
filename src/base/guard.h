/* Keeps the program's floating-point state, errno and dlerror() out of libsct's reach.
 *
 * Off the hot path libsct compares NaNs and divides by zero, which would trap in a program built
 * with -ffpe-trap, and would leave flags that Fortran's STOP reports. */
#ifndef SCT_BASE_GUARD_H
#define SCT_BASE_GUARD_H

#include "config.h"

#include <errno.h>
#include <fenv.h>
#include <stdbool.h>

/* Whether the thread is under SCT_GUARD, where its file I/O is libsct's and not the program's. */
extern _Thread_local bool sct_guarded SCT_TLS_MODEL __attribute__((visibility("hidden")));

struct sct_guard {
  fenv_t floating_point;
  int error_number;
  void *loader_error;
  bool nested;
};

struct sct_guard sct_guard_enter(void);
void sct_guard_leave(const struct sct_guard *guard);

/* The first statement of a way into libsct. Until the block ends no exception traps and rounding
 * is to nearest; the program then has its traps, flags, rounding and errors back. */
#define SCT_GUARD                                                                                  \
  __attribute__((cleanup(sct_guard_leave), unused)) const struct sct_guard guard_ =                \
      sct_guard_enter()

static inline void sct_errno_restore(const int *saved) { errno = *saved; }

/* Keeps only errno, until the block ends. It is for signal handlers, and for the wrappers, which
 * raise no floating-point exception but inexact. */
#define SCT_KEEP_ERRNO __attribute__((cleanup(sct_errno_restore), unused)) const int errno_ = errno

#endif
