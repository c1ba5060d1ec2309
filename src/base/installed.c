#include "base/installed.h"

#include "base/memory.h"

#include <string.h>

/* Takes the next component off `*path`, and gives its length: 0 at the end. */
static size_t next_component(const char **path) {
  *path += strspn(*path, "/");
  size_t length = strcspn(*path, "/");
  *path += length;
  return length;
}

/* Where `directory` is if `own_directory` is at `here`. Free it. */
static char *relocated(const char *here, const char *own_directory, const char *directory) {
  for (const char *from = own_directory, *to = directory;; own_directory = from, directory = to) {
    size_t length = next_component(&from);
    if (!length || next_component(&to) != length) break;
    if (strncmp(from - length, to - length, length) != 0) break;
  }
  char *path = sct_copy(here);
  while (next_component(&own_directory)) {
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

char *sct_find_installed(const char *self, const char *own_directory, const char *directory,
                         const char *file) {
  if (!self) return existing(directory, file);
  char *here = sct_format("%.*s", (int)(strrchr(self, '/') - self), self);
  /* Libtool keeps libraries in src/.libs, and programs either there or in src. */
  char *other_build_folder =
      sct_format(strcmp(basename(here), ".libs") == 0 ? "%s/.." : "%s/.libs", here);
  char *places[] = {here, other_build_folder, relocated(here, own_directory, directory),
                    sct_copy(directory)};
  char *found = NULL;
  for (size_t i = 0; i < SCT_LENGTH(places); i++) {
    if (!found) found = existing(places[i], file);
    free(places[i]);
  }
  return found;
}
