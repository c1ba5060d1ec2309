#include "config.h"

#include "intercept/gpu/cupti_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct sct_cupti sct_cupti;
static char reason[256];

static int copy_if_cupti(struct dl_phdr_info *object, size_t size, void *path) {
  (void)size;
  const char *name = basename(object->dlpi_name);
  /* Python's wheels put a hash into the names of the libraries that they bring. */
  if (strncmp(name, "libcupti.", 9) != 0 && strncmp(name, "libcupti-", 9) != 0) return 0;
  return snprintf(path, PATH_MAX, "%s", object->dlpi_name);
}

/* The program's own comes first, as two copies in a process would compete for the driver. */
static void *open_library(void) {
  char path[PATH_MAX];
  void *library = dl_iterate_phdr(copy_if_cupti, path) ? dlopen(path, RTLD_LAZY) : NULL;
  if (!library) library = dlopen(SCT_CUPTI_SONAME, RTLD_LAZY);
  return library ? library : dlopen(SCT_CUPTI_FOLDER "/" SCT_CUPTI_SONAME, RTLD_LAZY);
}

/* The major version of CUDA in the library's soname, or 0. The name of its file may lack it. */
static long major_version_of(void *library) {
  const struct link_map *object = NULL;
  if (dlinfo(library, RTLD_DI_LINKMAP, &object)) return 0;
  uintptr_t strings = 0, soname = 0;
  for (const ElfW(Dyn) *entry = object->l_ld; entry->d_tag != DT_NULL; entry++) {
    if (entry->d_tag == DT_STRTAB) strings = entry->d_un.d_ptr;
    if (entry->d_tag == DT_SONAME) soname = entry->d_un.d_val;
  }
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader has made it an address. */
  const char *suffix = strings ? strstr((const char *)strings + soname, ".so.") : NULL;
  return suffix ? strtol(suffix + strlen(".so."), NULL, 10) : 0;
}

/* It must not ask CUPTI: 13.2 overflows its stack in any call if it cannot use the driver. */
static const char *check_driver(void *library, int driver_version) {
  long needed = major_version_of(library);
  if (driver_version / 1000 >= needed) return NULL;
  snprintf(reason, sizeof reason,
           "the driver is for CUDA %d.%d, too old for the CUPTI of CUDA %ld; build libsct with the "
           "program's toolkit",
           driver_version / 1000, driver_version % 1000 / 10, needed);
  return reason;
}

/* A later minor version has the same soname, and so must serve what was built for an earlier. */
static const char *check_version(void) {
  const char *why = SCT_CUPTI_TRY(GetVersion, &sct_cupti.version);
  bool too_old = sct_cupti.version<SCT_CUPTI_11_6, too_new = sct_cupti.version / 10000>
                     SCT_CUPTI_NEWEST_KNOWN /
                 10000;
  if (why || !(too_old || too_new)) return why;
  snprintf(reason, sizeof reason, "the records of CUPTI version %u are unknown; %s",
           sct_cupti.version,
           too_old ? "use CUDA 11.6 or later" : "build libsct with that toolkit");
  return reason;
}

const char *sct_cupti_load(int driver_version) {
  void *library = open_library();
  if (!library) return SCT_CUPTI_SONAME " could not be loaded; add its folder to LD_LIBRARY_PATH";
#define FIND(name)                                                                                 \
  sct_cupti.name = dlsym(library, "cupti" #name);                                                  \
  if (!sct_cupti.name) return "this CUPTI lacks cupti" #name "; use CUDA 11.6 or later";
  SCT_CUPTI_FUNCTIONS(FIND)
  const char *why = check_driver(library, driver_version);
  return why ? why : check_version();
}

const char *sct_cupti_refusal(const char *function, CUptiResult result) {
  if (result == CUPTI_SUCCESS) return NULL;
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    return "another tool, such as Nsight or a framework's profiler, holds CUPTI";
  bool blames_driver = result == CUPTI_ERROR_NOT_INITIALIZED || result == CUPTI_ERROR_UNKNOWN;
  const char *name = NULL;
  sct_cupti.GetResultString(result, &name);
  snprintf(reason, sizeof reason, "%s failed with %s (%d)%s", function, name ? name : "an error",
           (int)result, blames_driver ? "; the driver may be missing, or older than CUPTI" : "");
  return reason;
}
