/* What sct run and libsct agree on with libsct-cuda, the backend that the CUDA driver loads. It
 * links neither libsct nor CUDA, because descendants that are not measured load it too. */
#ifndef SCT_HOOKS_CUDA_H
#define SCT_HOOKS_CUDA_H

#include "hooks/hooks.h"

#define SCT_CUDA_LIBRARY "libsct-cuda.so.1"
#define SCT_CUDA_VARIABLE "CUDA_INJECTION64_PATH"

/* Defined by libsct-cuda, for a libsct that it cannot find by name, or that begins to measure after
 * the driver has started. */
SCT_EXPORT void sct_cuda_attach(const struct sct_hooks *hooks);

#endif
