/* Gets the CUDA driver to load libsct-cuda, and libsct-cuda to find this copy of libsct. */
#ifndef SCT_SESSION_GPU_BACKEND_H
#define SCT_SESSION_GPU_BACKEND_H

#include "hooks/hooks.h"

bool sct_gpu_backend_allowed(void);
/* Acts on SCT_GPU=1. It is for a constructor, as CUDA may start before the first call of libsct. */
void sct_gpu_backend_request(const struct sct_hooks *hooks);
/* For a process that is measured only from now on, and may have started CUDA already. */
void sct_gpu_backend_wake(const struct sct_hooks *hooks);

#endif
