/* The NVTX tool that the environment names, such as Nsight. */
#ifndef SCT_SOURCES_NVTX_TOOL_H
#define SCT_SOURCES_NVTX_TOOL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether the tool is being given ranges. core/timers/nvtx.c decides. */
extern atomic_bool sct_nvtx_is_on __attribute__((visibility("hidden")));

struct sct_nvtx_tool {
  uint64_t (*start)(const char *name);
  void (*end)(uint64_t range);
};

/* False if `path` is NULL, empty or libsct's own, or, after a warning, if the tool is useless. */
bool sct_nvtx_tool_load(struct sct_nvtx_tool *tool, const char *path);

#endif
