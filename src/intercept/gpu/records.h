/* What CUPTI tells libsct: records of kernels and copies, the devices, and the driver's calls. */
#ifndef SCT_INTERCEPT_GPU_RECORDS_H
#define SCT_INTERCEPT_GPU_RECORDS_H

#include "hooks/gpu.h"

/* NULL, or why GPU time cannot be measured. */
const char *sct_records_start(const struct sct_gpu_hooks *hooks);

/* Neither waits for the device. So CUPTI keeps back a buffer in which something is still running,
 * unless it is forced by the second. What has not ended then counts as dropped. */
void sct_records_flush(void);
void sct_records_flush_unfinished_too(void);
/* Whether some buffer has not come back. */
bool sct_records_are_held_back(void);

/* Tells libsct why no more records will come, and leaves CUPTI alone from now on. */
void sct_records_give_up(const char *why);
/* Ignores further records, without a word to CUPTI. */
void sct_records_ignore(void);

/* Comes first. Returns the driver's version, such as 12040 for CUDA 12.4, or 0 if there is none. */
int sct_devices_find_driver(void);

/* Asks for the devices' UUIDs, unless that has succeeded before. The driver must have started, and
 * CUPTI must not be handing over a buffer, as it then holds a lock that the driver may wait for. */
void sct_devices_identify(void);

/* It asks nobody, and takes no lock. */
void sct_device_name(uint32_t number, char name[SCT_GPU_NAME_BYTES]);

/* Subscribes to CUPTI. NULL, or why that failed. */
const char *sct_driver_calls_follow(const struct sct_gpu_hooks *hooks);
/* Leaves CUPTI to other tools. */
void sct_driver_calls_unsubscribe(void);
/* Ignores further calls, without a word to CUPTI. */
void sct_driver_calls_ignore(void);

#endif
