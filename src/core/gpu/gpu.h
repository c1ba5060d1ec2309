/* GPU time. A backend says under which timer work was submitted, and later what the device did. The
 * pair takes no part in it, and the program never waits for it. */
#ifndef SCT_CORE_GPU_GPU_H
#define SCT_CORE_GPU_GPU_H

#include "hooks/gpu.h"

extern const struct sct_gpu_hooks sct_gpu_hooks;

/* Whether a backend has begun. It may have stepped aside since. */
bool sct_gpu_is_measured(void);
/* Why a backend has stepped aside, or NULL. */
const char *sct_gpu_obstacle(void);

/* Collects what has ended, and is false if the backend may hold more. Not while a signal may have
 * stopped a thread inside the driver. */
bool sct_gpu_flush(void);
/* Only if GPU time is measured. */
void sct_gpu_name_device(uint32_t number, char name[SCT_GPU_NAME_BYTES]);

/* Before the slots are freed. */
void sct_gpu_clear(void);
/* In the child of a fork, where the parent's backend does not work. */
void sct_gpu_forked(void);

#endif
