#include "intercept/gpu/devices.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEVICES = 256, NAME_BYTES = 64 };

/* As nvidia-smi writes it. The second version of the call tells a MIG device's parts apart. */
static bool name_by_uuid(uint32_t number, char *name) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  CUresult (*get_uuid)(CUuuid *, CUdevice) = driver ? dlsym(driver, "cuDeviceGetUuid_v2") : NULL;
  if (driver && !get_uuid) get_uuid = dlsym(driver, "cuDeviceGetUuid");
  dlerror(); /* or the program would find our failed lookups there */
  CUuuid uuid;
  if (!get_uuid || get_uuid(&uuid, (CUdevice)number) != CUDA_SUCCESS) return false;
  int length = snprintf(name, NAME_BYTES, "GPU");
  for (int i = 0; i < (int)sizeof uuid.bytes; i++) {
    bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
    length += snprintf(name + length, (size_t)(NAME_BYTES - length), "%s%02x",
                       starts_group ? "-" : "", (unsigned char)uuid.bytes[i]);
  }
  return true;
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
    snprintf(name, NAME_BYTES, "%.*s", length, entry);
  else
    snprintf(name, NAME_BYTES, "%u", number);
}

const char *sct_device_name(uint32_t number) {
  static char names[DEVICES][NAME_BYTES];
  static atomic_bool named[DEVICES];
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  if (number >= DEVICES) return "(other devices)";
  if (named[number]) return names[number];
  /* The driver and the loader have locks of their own, so they are asked outside ours. */
  char name[NAME_BYTES] = "";
  if (!name_by_uuid(number, name)) name_by_number(number, name);
  pthread_mutex_lock(&mutex);
  if (!named[number]) memcpy(names[number], name, sizeof name);
  named[number] = true;
  pthread_mutex_unlock(&mutex);
  return names[number];
}
