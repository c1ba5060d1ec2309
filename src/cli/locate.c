#include "cli/locate.h"

#include "base/memory.h"

#include <libgen.h>
#include <string.h>

/* Takes the next component off `*path`, and gives its length: 0 at the end. */
static size_t next_component(const char **path) {
  *path += strspn(*path, "/");
  size_t length = strcspn(*path, "/");
  *path += length;
  return length;
}

/* Where `directory` is if SCT_BINDIR is at `here`. Free it. */
static char *relocated(const char *here, const char *directory) {
  const char *bindir = SCT_BINDIR;
  for (const char *from = bindir, *to = directory;; bindir = from, directory = to) {
    size_t length = next_component(&from);
    if (!length || next_component(&to) != length) break;
    if (strncmp(from - length, to - length, length) != 0) break;
  }
  char *path = sct_copy(here);
  while (next_component(&bindir)) {
    char *parent = sct_format("%s/..", path);
    free(path);
    path = parent;
  }
  char *whole = sct_format("%s/%s", path, directory);
  free(path);
  return whole;
}

static char *existing(const char *directory, const char *file) {
  char *path = sct_format("%s/%s", directory, file);
  char *real = realpath(path, NULL);
  free(path);
  return real;
}

char *sct_locate(const char *directory, const char *file) {
  char *self = realpath("/proc/self/exe", NULL);
  if (!self) return existing(directory, file);
  const char *here = dirname(self);
  /* Libtool keeps libraries in src/.libs, and sct itself either there or in src. */
  char *places[] = {sct_copy(here), sct_format("%s/.libs", here), relocated(here, directory),
                    sct_copy(directory)};
  char *found = NULL;
  for (size_t i = 0; i < SCT_LENGTH(places); i++) {
    if (!found) found = existing(places[i], file);
    free(places[i]);
  }
  free(self);
  return found;
}
