#include "config.h"

#include "intercept/gpu/cupti_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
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

const char *sct_cupti_load(void) {
  void *library = open_library();
  if (!library) return SCT_CUPTI_SONAME " could not be loaded; add its folder to LD_LIBRARY_PATH";
#define FIND(name)                                                                                 \
  sct_cupti.name = dlsym(library, "cupti" #name);                                                  \
  if (!sct_cupti.name) return "this CUPTI lacks cupti" #name "; use CUDA 11.6 or later";
  SCT_CUPTI_FUNCTIONS(FIND)
  return NULL;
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
