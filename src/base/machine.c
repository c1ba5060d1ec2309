#include "base/machine.h"

#include "base/memory.h"
#include "base/private_descriptors.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PROCESSOR_NAME_BYTES = 200, MOST_COMMAND_BYTES = 1 << 22 };

struct mapping {
  uintptr_t address;
  char *path;
};

static bool take_mapping(char *line, void *argument) {
  const struct mapping *wanted = argument;
  char *rest;
  if (strtoull(line, &rest, 16) > wanted->address) return false;
  if (strtoull(rest + 1, &rest, 16) <= wanted->address) return true;
  const char *path = strchr(rest, '/');
  if (path) snprintf(wanted->path, PATH_MAX, "%s", path);
  return false;
}

char *sct_mapped_file(uintptr_t address, char path[PATH_MAX]) {
  *path = '\0';
  sct_each_kernel_line("/proc/thread-self/maps", take_mapping, &(struct mapping){address, path});
  return *path ? path : NULL;
}

/* Emulators answer only for /proc/self, and that is empty once the first thread has ended. */
char *sct_executable(char path[PATH_MAX]) {
  /* The kernel has started no loader for it, so it may be the loader that it has started. */
  if (!getauxval(AT_BASE) && sct_mapped_file(getauxval(AT_PHDR), path)) return path;
  return realpath("/proc/self/exe", path) ? path : realpath("/proc/thread-self/exe", path);
}

char *sct_host_name(void) {
  char name[256] = "";
  return sct_copy(gethostname(name, sizeof name - 1) == 0 ? name : "unknown");
}

/* It stops at the first empty line, since the kernel is slow to describe hundreds of processors. */
static bool take_processor_name(char *line, void *name) {
  return *line && sscanf(line, "model name : %199[^\n]", (char *)name) != 1;
}

char *sct_processor_name(void) {
  char name[PROCESSOR_NAME_BYTES] = "";
  sct_each_kernel_line("/proc/cpuinfo", take_processor_name, name);
  return *name ? sct_copy(name) : NULL;
}

struct arguments {
  char path[48];
  char *words;
  size_t room, size;
  bool readable;
};

static void read_arguments(void *data) {
  struct arguments *arguments = data;
  long file = syscall(SYS_openat, AT_FDCWD, arguments->path, O_RDONLY | O_CLOEXEC), got = 1;
  if (file < 0) return;
  for (; got > 0; arguments->size += got > 0 ? (size_t)got : 0)
    got = syscall(SYS_read, file, arguments->words + arguments->size,
                  arguments->room - arguments->size);
  arguments->readable = got == 0;
  syscall(SYS_close, file);
}

/* Each ends with a NUL. The reading cannot allocate, so it is repeated until there is room. */
static char *arguments_of(long pid, size_t *size) {
  for (size_t room = 1 << 14; room <= MOST_COMMAND_BYTES; room *= 16) {
    struct arguments arguments = {.words = sct_alloc(room + 1, 1), .room = room};
    snprintf(arguments.path, sizeof arguments.path, "/proc/%ld/cmdline", pid);
    sct_with_private_descriptors(read_arguments, &arguments);
    *size = arguments.size;
    if (arguments.readable && arguments.size < room) return arguments.words;
    free(arguments.words);
    if (!arguments.readable) break;
  }
  return NULL;
}

char *sct_command_line(long pid) {
  size_t size;
  char *words = arguments_of(pid, &size);
  if (!words) return NULL;
  char *line = sct_alloc(4 * size + 4, 1), *end = line;
  for (const char *word = words; word < words + size; word += strlen(word) + 1) {
    bool quoted = !*word || strpbrk(word, " \t\n'\"\\$&;|<>()*?#`");
    if (word > words) *end++ = ' ';
    if (quoted) *end++ = '\'';
    for (const char *at = word; *at; at++)
      end = *at == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, at, 1);
    if (quoted) *end++ = '\'';
  }
  free(words);
  return line;
}
