#include "intercept/mpi/next.h"

#include "intercept/process/errno_kept.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void *sct_next_definition(const char *symbol) {
  SCT_KEEP_ERRNO;
  void *function = dlsym(RTLD_NEXT, symbol);
  if (function) return function;
  fprintf(stderr, "sct: no library after libsct-intercept has %s\n", symbol);
  _Exit(127);
}
