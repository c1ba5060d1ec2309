/* What libsct-cuda asks the driver itself: its version, and names for the devices on which
 * processes that share one agree, whatever number each has for it. */
#ifndef SCT_INTERCEPT_GPU_DEVICES_H
#define SCT_INTERCEPT_GPU_DEVICES_H

#include "hooks/gpu.h"

/* Comes first. Returns the driver's version, such as 12040 for CUDA 12.4, or 0 if there is none. */
int sct_devices_find_driver(void);

/* Asks for the devices' UUIDs, unless that has succeeded before. The driver must have started, and
 * CUPTI must not be handing over a buffer, as it then holds a lock that the driver may wait for. */
void sct_devices_identify(void);

/* It asks nobody, and takes no lock. */
void sct_device_name(uint32_t number, char name[SCT_GPU_NAME_BYTES]);

#endif
