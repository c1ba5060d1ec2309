#include "base/kernel_files.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LONGEST_LINE = 4096 };

static void take_lines(long file, bool (*take)(char *line, void *data), void *data) {
  char text[LONGEST_LINE + 1];
  size_t held = 0;
  bool in_cut_line = false;
  for (long got; (got = syscall(SYS_read, file, text + held, LONGEST_LINE - held)) > 0;) {
    char *line = text, *end = text + held + got;
    *end = '\0';
    for (char *stop; (stop = memchr(line, '\n', (size_t)(end - line))); line = stop + 1) {
      *stop = '\0';
      if (!in_cut_line && !take(line, data)) return;
      in_cut_line = false;
    }
    held = (size_t)(end - line);
    memmove(text, line, held + 1);
    if (held < LONGEST_LINE) continue;
    if (!in_cut_line && !take(text, data)) return;
    in_cut_line = true;
    held = 0;
  }
  if (held && !in_cut_line) take(text, data);
}

void sct_each_line(int folder, const char *path, bool (*take)(char *line, void *data), void *data) {
  long file = syscall(SYS_openat, folder, path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return;
  take_lines(file, take, data);
  syscall(SYS_close, file);
}

bool sct_take_wanted_line(char *line, void *data) {
  struct sct_line_search *search = data;
  size_t length = strlen(search->start);
  search->found = strncmp(line, search->start, length) == 0;
  if (search->found) strncat(search->rest, line + length, search->size - 1);
  return !search->found;
}

bool sct_find_line(int folder, const char *path, const char *start, char *rest, size_t size) {
  *rest = '\0';
  struct sct_line_search search = {start, rest, size, false};
  sct_each_line(folder, path, sct_take_wanted_line, &search);
  return search.found;
}

void sct_each_numbered_file(const char *path, void (*take)(int folder, long number, void *data),
                            void *data) {
  int folder = (int)syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) return;
  _Alignas(struct dirent64) char entries[2048];
  for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;) {
    for (long at = 0; at < size;) {
      const struct dirent64 *entry = (const void *)(entries + at);
      at += entry->d_reclen;
      if (isdigit(*entry->d_name)) take(folder, strtol(entry->d_name, NULL, 10), data);
    }
  }
  syscall(SYS_close, folder);
}

/* A folder has two links, and one more for each folder in it. */
int sct_count_own_threads(void) {
  struct stat threads;
  return stat("/proc/self/task", &threads) == 0 ? (int)threads.st_nlink - 2 : 0;
}
