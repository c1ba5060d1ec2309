/* Names devices so that processes which share one agree, whatever number each has for it. */
#ifndef SCT_INTERCEPT_GPU_DEVICES_H
#define SCT_INTERCEPT_GPU_DEVICES_H

#include <stdint.h>

/* The name is static, and never changes. Any thread may ask. */
const char *sct_device_name(uint32_t number);

#endif
