#include "cli/locate.h"

#include "base/installed.h"

#include <stdlib.h>

char *sct_locate(const char *directory, const char *file) {
  char *self = realpath("/proc/self/exe", NULL);
  char *found = sct_find_installed(self, SCT_BINDIR, directory, file);
  free(self);
  return found;
}
