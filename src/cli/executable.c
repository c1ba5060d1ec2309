#include "cli/executable.h"

#include "base/memory.h"

#include <fcntl.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool can_run(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

/* The file that execvp() would run, or -1. */
static int open_command(const char *name) {
  if (strchr(name, '/')) return can_run(name) ? open(name, O_RDONLY) : -1;
  for (const char *list = getenv("PATH"); list;) {
    int length = (int)strcspn(list, ":");
    char *path = sct_format("%.*s/%s", length ? length : 1, length ? list : ".", name);
    bool found = can_run(path);
    int file = found ? open(path, O_RDONLY) : -1;
    free(path);
    if (found) return file;
    list = list[length] ? list + length + 1 : NULL;
  }
  return -1;
}

static bool read_header(int file, ElfW(Ehdr) * header) {
  return pread(file, header, sizeof *header, 0) == sizeof *header &&
         memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

static bool is_static(int file, const ElfW(Ehdr) * header) {
  for (size_t i = 0; i < header->e_phnum; i++) {
    ElfW(Phdr) segment;
    off_t offset = (off_t)(header->e_phoff + i * sizeof segment);
    if (pread(file, &segment, sizeof segment, offset) != sizeof segment) return false;
    if (segment.p_type == PT_INTERP) return false;
  }
  return header->e_phnum > 0;
}

static bool changes_identity(int file) {
  struct stat status;
  return fstat(file, &status) == 0 && ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
                                       (status.st_mode & S_ISGID && status.st_gid != getgid()));
}

static const char *obstacle_in(int file) {
  ElfW(Ehdr) header;
  if (!read_header(file, &header)) return NULL;
  if (header.e_ident[EI_CLASS] != (sizeof(void *) == 8 ? ELFCLASS64 : ELFCLASS32))
    return "was built for another word size than sct. Use an sct that was built like it";
  if (is_static(file, &header))
    return "is statically linked, so no library can be loaded into it. Link it dynamically "
           "(without -static), or link libsct into it and add timers";
  if (changes_identity(file))
    return "is set-user-ID or set-group-ID, so no library can be loaded into it. Run a plain copy";
  return NULL;
}

const char *sct_preload_obstacle(const char *name) {
  int file = open_command(name);
  if (file < 0) return NULL;
  const char *obstacle = obstacle_in(file);
  close(file);
  return obstacle;
}
