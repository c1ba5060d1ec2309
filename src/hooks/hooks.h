/* The one interface between libsct-intercept and libsct. It is not installed, and both sides must
 * come from the same release.
 *
 * libsct-intercept reaches the library only through this table. That lets it serve a libsct that
 * is linked statically into the program: each copy of libsct calls sct_intercept_attach(), if that
 * symbol exists, from a constructor, and the program's own copy does so last. */
#ifndef SCT_HOOKS_HOOKS_H
#define SCT_HOOKS_HOOKS_H

#include "hooks/calls.h"
#include "hooks/gpu.h"
#include "hooks/program.h"
#include "hooks/ranges.h"
#include "hooks/threads.h"

#define SCT_HOOKS_VERSION 10
#define SCT_EXPORT __attribute__((visibility("default")))

struct sct_hooks {
  int version;
  struct sct_program_hooks program;
  struct sct_call_hooks calls;
  struct sct_thread_hooks threads;
  struct sct_range_hooks ranges;
  const struct sct_gpu_hooks *gpu;
  /* False under SCT_GPU=0 or SCT_ENABLE=0. It may be asked before libsct has started. */
  bool (*gpu_allowed)(void);
};

/* Defined by libsct. */
SCT_EXPORT const struct sct_hooks *sct_hooks(void);
/* Defined by libsct-intercept. It may be called more than once with one table, and before
 * libsct-intercept's own constructors have run. */
SCT_EXPORT void sct_intercept_attach(const struct sct_hooks *hooks);

#endif
