#include "base/machine.h"

#include "base/file.h"
#include "base/memory.h"

#include <string.h>
#include <unistd.h>

char *sct_host_name(void) {
  char name[256] = "";
  return sct_copy(gethostname(name, sizeof name - 1) == 0 ? name : "unknown");
}

char *sct_processor_name(void) {
  /* Only the start: the kernel is slow to describe hundreds of processors. */
  char text[1024], name[200];
  sct_file_read_start("/proc/cpuinfo", text, sizeof text);
  const char *line = strstr(text, "model name");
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
