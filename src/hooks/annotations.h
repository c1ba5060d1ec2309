/* What sct run, libsct and libsct-intercept agree on with libsct-annotations, the tool that Kokkos
 * and NVTX load. That is a library of its own, which needs only the C library, because it is also
 * loaded by descendants that are not measured. */
#ifndef SCT_HOOKS_ANNOTATIONS_H
#define SCT_HOOKS_ANNOTATIONS_H

#include "hooks/hooks.h"

#include <stdlib.h>
#include <string.h>

#define SCT_ANNOTATIONS_LIBRARY "libsct-annotations.so.1"
#define SCT_KOKKOS_VARIABLE "KOKKOS_TOOLS_LIBS"
#define SCT_OLD_KOKKOS_VARIABLE "KOKKOS_PROFILE_LIBRARY"
#define SCT_NVTX_VARIABLE "NVTX_INJECTION64_PATH"
#define SCT_OTHER_TOOL_NOTE "another %s tool is set, so the ranges go to it and are not timed here"

/* Defined by libsct-intercept. NULL while nothing is measured. */
SCT_EXPORT const struct sct_hooks *sct_intercept_core(void);

/* Whether a variable's `value`, which may be NULL, is the path of libsct-annotations alone. */
static inline bool sct_names_annotations(const char *value) {
  const char *name = value && !strchr(value, ';') ? strrchr(value, '/') : NULL;
  return name && strcmp(name + 1, SCT_ANNOTATIONS_LIBRARY) == 0;
}

/* By what launchers tell a process before MPI has started, so that a job says a thing once. */
static inline bool sct_is_first_rank(void) {
  const char *rank = getenv("PMIX_RANK");
  if (!rank) rank = getenv("PMI_RANK");
  if (!rank) rank = getenv("SLURM_PROCID");
  return !rank || strcmp(rank, "0") == 0;
}

#endif
