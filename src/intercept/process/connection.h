/* What all wrappers share: their way into libsct. */
#ifndef SCT_INTERCEPT_PROCESS_CONNECTION_H
#define SCT_INTERCEPT_PROCESS_CONNECTION_H

#include "config.h"

#include "hooks/hooks.h"

#include <errno.h>

#define SCT_HIDDEN __attribute__((visibility("hidden")))

/* NULL while nothing is measured; wrappers then only forward. Other threads may already be making
 * wrapped calls when it is set. */
extern const struct sct_hooks *_Atomic sct_core SCT_HIDDEN;

/* Above 0 inside a wrapped MPI or OpenSHMEM call, MPI_Init and shmem_init included, whether or not
 * sct_core is set: threads that start there are the library's, and not the program's. */
extern _Thread_local int sct_call_depth SCT_HIDDEN SCT_TLS_MODEL;

/* Where the program made its call. It is right only in the function that the program called. */
#define SCT_CALLER __builtin_return_address(0)

/* Keeps the program's errno from what a wrapper does besides the program's own call. The wrappers
 * raise no floating-point exception but inexact, so they do without the costlier SCT_GUARD. */
static inline void sct_errno_restore(const int *saved) { errno = *saved; }

/* When the block ends, errno is again what it is here. */
#define SCT_KEEP_ERRNO __attribute__((cleanup(sct_errno_restore), unused)) const int errno_ = errno

#endif
