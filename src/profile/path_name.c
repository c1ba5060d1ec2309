#include "profile/path_name.h"

#include <string.h>

bool sct_is_path_of(const struct sct_profile *timers, int timer, const char *name) {
  size_t length = strlen(name);
  const char *context = timers->contexts.at[timers->paths.at[timer].context].name;
  for (; timer >= 0; timer = timers->paths.at[timer].parent) {
    const char *part = timers->paths.at[timer].name;
    if (!length && strcmp(part, SCT_PROGRAM_TIMER) == 0) return *name;
    size_t size = strlen(part);
    if (size > length || memcmp(name + length - size, part, size) != 0) return false;
    size_t end = length -= size;
    while (length && strchr(" >/:", name[length - 1])) length--;
    if (length && length == end) return false;
  }
  return !length || (length == strlen(context) && memcmp(name, context, length) == 0) ||
         (length == strlen(SCT_PROGRAM_TIMER) && memcmp(name, SCT_PROGRAM_TIMER, length) == 0);
}
