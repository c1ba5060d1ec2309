/* How libsct-annotations reaches the hooks of hooks/ranges.h. */
#ifndef SCT_INTERCEPT_ANNOTATIONS_RANGES_H
#define SCT_INTERCEPT_ANNOTATIONS_RANGES_H

#include "hooks/annotations.h"
#include "intercept/process/connection.h"

/* Missing in a descendant that has inherited the variables, but not the preloaded library. */
#pragma weak sct_intercept_core

static inline const struct sct_hooks *sct_annotations_core(void) {
  return sct_intercept_core ? sct_intercept_core() : NULL;
}

/* Makes a call such as pop(stack), unless nothing is measured. */
#define SCT_TELL_RANGES(call)                                                                      \
  do {                                                                                             \
    SCT_KEEP_ERRNO;                                                                                \
    const struct sct_hooks *core_ = sct_annotations_core();                                        \
    if (core_) core_->ranges.call;                                                                 \
  } while (0)

static inline void sct_annotation_push(const void *stack, const char *name) {
  SCT_TELL_RANGES(push(stack, name ? name : "", name ? strlen(name) : 0));
}

/* -1 while nothing is measured. */
static inline int sct_annotation_number(const char *name) {
  SCT_KEEP_ERRNO;
  const struct sct_hooks *core = sct_annotations_core();
  return core ? core->ranges.number_of(name ? name : "", name ? strlen(name) : 0) : -1;
}

#endif
