#include "intercept/io/next.h"

#include "intercept/process/errno_kept.h"
#include "intercept/process/objects.h"

#include <dlfcn.h>
#include <string.h>

atomic_bool sct_io_has_layer;

void *sct_io_look_up(const char *name) {
  SCT_KEEP_ERRNO;
  void *next = dlsym(RTLD_NEXT, name);
  if (!next) {
    dlerror(); /* The C library was loaded before us, so no call comes here. */
    return NULL;
  }
  const char *home = sct_object_at(next).path;
  if (home && !strstr(home, "/libc.so") && !strstr(home, "/libpthread.so")) sct_io_has_layer = true;
  return next;
}
