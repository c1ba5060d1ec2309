/* Preloaded, it has the kernel list a unit of counters for the processor if HAS_UNIT is 1, and none
 * otherwise. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
  (void)flags, (void)on_error;
  *found = (glob_t){0};
  const char *has_unit = getenv("HAS_UNIT");
  return strstr(pattern, "software") || (has_unit && *has_unit == '1') ? 0 : GLOB_NOMATCH;
}
