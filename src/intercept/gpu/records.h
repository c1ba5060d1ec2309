/* Hands CUPTI's records of kernels and copies to libsct. */
#ifndef SCT_INTERCEPT_GPU_RECORDS_H
#define SCT_INTERCEPT_GPU_RECORDS_H

#include "hooks/gpu.h"

/* These return NULL, or why GPU time cannot be measured. */
const char *sct_records_check_version(void);
const char *sct_records_start(const struct sct_gpu_hooks *hooks);

/* Does not wait for the device, so CUPTI keeps back a buffer in which something is still running.
 * The `last` flush takes those too, and what has not ended then counts as dropped. */
void sct_records_flush(bool last);
/* Ignores further records, without a word to CUPTI. */
void sct_records_ignore(void);

#endif
