#include "profile/path_name.h"

#include <fnmatch.h>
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

bool sct_timer_matches(const struct sct_profile *timers, int timer, const char *pattern) {
  const char *name = timers->paths.at[timer].name;
  return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0 ||
         sct_is_path_of(timers, timer, pattern);
}

char *sct_path_label(const struct sct_profile *timers, int timer, int most) {
  const struct sct_path *path = &timers->paths.at[timer];
  int *chain = sct_path_chain(timers, timer);
  int top = path->depth && strcmp(timers->paths.at[chain[0]].name, SCT_PROGRAM_TIMER) == 0;
  int first = path->depth - top < most ? top : path->depth + 1 - most;
  char *label =
      path->context ? sct_format("%s: ", timers->contexts.at[path->context].name) : sct_copy("");
  if (first > top) sct_append(&label, "... > ");
  for (int i = first; i <= path->depth; i++)
    sct_append(&label, "%s%s", i > first ? " > " : "", timers->paths.at[chain[i]].name);
  free(chain);
  return label;
}
