/* Follows the driver's calls that submit work or wait for it, on the threads that make them, and
 * what else CUPTI tells its subscriber. */
#ifndef SCT_INTERCEPT_GPU_DRIVER_CALLS_H
#define SCT_INTERCEPT_GPU_DRIVER_CALLS_H

#include "hooks/gpu.h"

/* Subscribes to CUPTI. NULL, or why that failed. */
const char *sct_driver_calls_follow(const struct sct_gpu_hooks *hooks);
/* Leaves CUPTI to other tools. */
void sct_driver_calls_unsubscribe(void);
/* Ignores further calls, without a word to CUPTI. */
void sct_driver_calls_ignore(void);

#endif
