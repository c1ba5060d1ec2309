#include "base/helper.h"

#include "base/guard.h"
#include "base/installed.h"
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
