/* What all wrappers share: their way into libsct. */
#ifndef SCT_INTERCEPT_PROCESS_CONNECTION_H
#define SCT_INTERCEPT_PROCESS_CONNECTION_H

#include "config.h"

#include "base/guard.h"
#include "hooks/hooks.h"

#define SCT_HIDDEN __attribute__((visibility("hidden")))

/* NULL while nothing is measured; wrappers then only forward. Other threads may already be making
 * wrapped calls when it is set. */
extern const struct sct_hooks *_Atomic sct_core SCT_HIDDEN;

/* Above 0 inside a wrapped MPI or OpenSHMEM call, MPI_Init and shmem_init included, whether or not
 * sct_core is set: threads that start there are the library's, and not the program's. */
extern _Thread_local int sct_call_depth SCT_HIDDEN SCT_TLS_MODEL;

/* Where the program made its call. It is right only in the function that the program called. */
#define SCT_CALLER __builtin_return_address(0)

#endif
