/* What libsct-cuda asks the driver itself: its version, and names for the devices on which
 * processes that share one agree, whatever number each has for it. */
#include "intercept/gpu/records.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEVICES = 256 };

static CUresult (*get_uuid)(CUuuid *, CUdevice);
static CUuuid uuids[MOST_DEVICES];
static _Atomic uint32_t uuid_count;

int sct_devices_find_driver(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (!driver) return 0;
  /* The second version of the call tells a MIG device's parts apart. */
  get_uuid = dlsym(driver, "cuDeviceGetUuid_v2");
  if (!get_uuid) get_uuid = dlsym(driver, "cuDeviceGetUuid");
  __typeof__(cuDriverGetVersion) *get_version = dlsym(driver, "cuDriverGetVersion");
  int version = 0;
  return get_version && get_version(&version) == CUDA_SUCCESS ? version : 0;
}

void sct_devices_identify(void) {
  static atomic_bool asking;
  if (uuid_count || !get_uuid || atomic_exchange(&asking, true)) return;
  uint32_t count = uuid_count;
  while (count < MOST_DEVICES && get_uuid(&uuids[count], (CUdevice)count) == CUDA_SUCCESS) count++;
  uuid_count = count;
  asking = false;
}

/* As nvidia-smi writes it. */
static void name_by_uuid(const CUuuid *uuid, char *name) {
  int length = snprintf(name, SCT_GPU_NAME_BYTES, "GPU");
  for (int i = 0; i < (int)sizeof uuid->bytes; i++) {
    bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
    length += snprintf(name + length, (size_t)(SCT_GPU_NAME_BYTES - length), "%s%02x",
                       starts_group ? "-" : "", (unsigned char)uuid->bytes[i]);
  }
}

/* CUDA numbers the devices in the order of this list, which has the node's numbers or UUIDs. */
static void name_by_number(uint32_t number, char *name) {
  const char *entry = getenv("CUDA_VISIBLE_DEVICES");
  for (uint32_t i = 0; entry && i < number; i++) {
    entry = strchr(entry, ',');
    if (entry) entry++;
  }
  int length = entry ? (int)strcspn(entry, ",") : 0;
  if (length)
    snprintf(name, SCT_GPU_NAME_BYTES, "%.*s", length, entry);
  else
    snprintf(name, SCT_GPU_NAME_BYTES, "%u", number);
}

void sct_device_name(uint32_t number, char name[SCT_GPU_NAME_BYTES]) {
  if (number < uuid_count)
    name_by_uuid(&uuids[number], name);
  else
    name_by_number(number, name);
}
