#include "base/machine.h"

#include "base/file.h"
#include "base/memory.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

char *sct_host_name(void) {
  char name[256] = "";
  return sct_copy(gethostname(name, sizeof name - 1) == 0 ? name : "unknown");
}

char *sct_processor_name(void) {
  /* Not with stdio, whose locks a thread that waits for a snapshot may hold. */
  int file = open("/proc/cpuinfo", O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;
  /* Only the start: the kernel is slow to describe hundreds of processors. */
  char text[1024] = "", name[200];
  const char *line = read(file, text, sizeof text - 1) > 0 ? strstr(text, "model name") : NULL;
  close(file);
  return line && sscanf(line, "model name : %199[^\n]", name) == 1 ? sct_copy(name) : NULL;
}

char *sct_command_line(long pid) {
  char path[48];
  size_t size;
  snprintf(path, sizeof path, "/proc/%ld/cmdline", pid);
  char *words = sct_file_read(path, 1 << 22, &size);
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
