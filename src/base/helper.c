#include "base/helper.h"

#include "base/guard.h"
#include "base/machine.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Empty where this code is part of the executable. */
static char library_path[PATH_MAX];

/* The loader's name for libsct may be relative to a directory that the program will leave. */
__attribute__((constructor)) static void find_library(void) {
  static bool looked;
  if (looked) return;
  looked = true;
  SCT_GUARD;
  Dl_info symbol;
  struct link_map *library;
  if (!dladdr1(library_path, &symbol, (void **)&library, RTLD_DL_LINKMAP) ||
      !realpath(library->l_name, library_path))
    *library_path = '\0';
}

static char *find(const char *directory, const char *file) {
  find_library(); /* another constructor may ask before this one has run */
  if (*library_path) return sct_find_installed(library_path, SCT_LIBDIR, directory, file);
  char self[PATH_MAX];
  return sct_find_installed(sct_executable(self), SCT_BINDIR, directory, file);
}

char *sct_helper_find(const char *file) { return find(SCT_PKGLIBEXECDIR, file); }
char *sct_library_find(const char *file) { return find(SCT_LIBDIR, file); }

/* A helper gets what it needs to find its libraries and to tell local time. All else stays behind:
 * preloaded tools, the marks of sct run, and the program's settings for its own HDF5. */
int sct_helper_start(struct sct_hidden_child *helper, char *const *arguments, int output) {
  static const char *const passed[] = {
      "LD_LIBRARY_PATH=", "TZ=", "TZDIR=", "TMPDIR=", "HDF5_DISABLE_VERSION_CHECK="};
  char *environment[SCT_LENGTH(passed) + 1] = {0};
  for (size_t i = 0, count = 0; i < SCT_LENGTH(passed); i++) {
    char **entry = environ;
    while (entry && *entry && strncmp(*entry, passed[i], strlen(passed[i])) != 0) entry++;
    if (entry && *entry) environment[count++] = *entry;
  }
  return sct_hidden_child_start(helper, arguments, environment, output);
}

bool sct_helper_send(int socket, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t part = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
    if (part >= 0)
      done += (size_t)part;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

bool sct_helper_receive(int socket, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t part = recv(socket, (char *)bytes + done, size - done, 0);
    if (part > 0)
      done += (size_t)part;
    else if (part == 0 || errno != EINTR)
      return false;
  }
  return true;
}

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
  while (next_component(&own_directory)) sct_append(&path, "/..");
  sct_append(&path, "/%s", directory);
  return path;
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
