#include "intercept/io/descriptors.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

_Atomic unsigned char sct_descriptor_kinds[SCT_KEPT_DESCRIPTORS];

/* What looks like a file in these is not storage. They are told by their device, since fstatfs()
 * would send a request to the servers of a parallel file system. */
static const char *const system_folders[] = {"/proc", "/sys", "/sys/fs/cgroup", "/dev", "/dev/shm"};
static dev_t system_devices[sizeof system_folders / sizeof *system_folders];
static int system_device_count;

/* The process that the table describes. The child of a vfork shares the table, but has descriptors
 * of its own. 0 until the constructor has run. */
static _Atomic pid_t owner;

static void take_over(void) { owner = getpid(); }

__attribute__((constructor)) static void find_system_devices(void) {
  SCT_KEEP_ERRNO;
  struct stat root = {0}, folder;
  stat("/", &root);
  for (size_t i = 0; i < sizeof system_folders / sizeof *system_folders; i++)
    if (stat(system_folders[i], &folder) == 0 && folder.st_dev != root.st_dev)
      system_devices[system_device_count++] = folder.st_dev;
  pthread_atfork(NULL, NULL, take_over);
  take_over();
}

static void keep(int descriptor, enum sct_descriptor_kind kind) {
  if (descriptor >= 0 && descriptor < SCT_KEPT_DESCRIPTORS &&
      sct_descriptor_known(descriptor) != kind)
    atomic_store_explicit(&sct_descriptor_kinds[descriptor], kind, memory_order_relaxed);
}

enum sct_descriptor_kind sct_descriptor_ask(int descriptor) {
  SCT_KEEP_ERRNO;
  struct stat file;
  if (owner != getpid() || fstat(descriptor, &file) != 0) return SCT_IS_NO_FILE;
  enum sct_descriptor_kind kind = S_ISREG(file.st_mode) ? SCT_IS_FILE : SCT_IS_NO_FILE;
  for (int i = 0; i < system_device_count; i++)
    if (file.st_dev == system_devices[i]) kind = SCT_IS_NO_FILE;
  keep(descriptor, kind);
  return kind;
}

int sct_descriptor_forget(int descriptor) {
  keep(descriptor, SCT_NOT_ASKED);
  return descriptor;
}

void sct_descriptors_forget(unsigned first, unsigned last) {
  for (unsigned i = first; i <= last && i < SCT_KEPT_DESCRIPTORS; i++) keep((int)i, SCT_NOT_ASKED);
}
