/* A tool for Kokkos, which looks these functions up by name. */
#include "intercept/annotations/ranges.h"

#include <stddef.h>

#define CALLBACK(name, ...)                                                                        \
  SCT_EXPORT void kokkosp_##name(__VA_ARGS__);                                                     \
  void kokkosp_##name(__VA_ARGS__)

static char regions, kernels; /* their addresses name two stacks */

/* The first setting asks for a fence around every event, which would slow a program on a device. */
CALLBACK(request_tool_settings, uint32_t count, bool *settings) {
  if (count > 0) settings[0] = false;
}

CALLBACK(push_profile_region, const char *name) { sct_annotation_push(&regions, name); }

CALLBACK(pop_profile_region, void) { SCT_TELL_RANGES(pop(&regions)); }

/* The call that launches a kernel both begins and ends it, so kernels nest and need no numbers. */
#define KERNEL(kind)                                                                               \
  CALLBACK(begin_parallel_##kind, const char *name, uint32_t device, uint64_t *kernel) {           \
    (void)device;                                                                                  \
    *kernel = 0;                                                                                   \
    sct_annotation_push(&kernels, name);                                                           \
  }                                                                                                \
  CALLBACK(end_parallel_##kind, uint64_t kernel) {                                                 \
    (void)kernel;                                                                                  \
    SCT_TELL_RANGES(pop(&kernels));                                                                \
  }

KERNEL(for)
KERNEL(reduce)
KERNEL(scan)

/* A section is its range's number, so there is nothing to destroy. */
CALLBACK(create_profile_section, const char *name, uint32_t *section) {
  *section = (uint32_t)sct_annotation_number(name);
}

CALLBACK(start_profile_section, uint32_t section) { SCT_TELL_RANGES(start((int)section)); }

CALLBACK(stop_profile_section, uint32_t section) { SCT_TELL_RANGES(stop((int)section)); }
