#include "sources/events/events.h"

#include <string.h>

static const char separators[] = ",; \t\r\n\"'";

/* Native names hold colons too: perf::TASK-CLOCK, X:k=1, sde:::LIB::PAPI_TOT_INS. */
static bool is_separating_colon(const char *name, const char *at) {
  return *at == ':' && (at == name || at[-1] != ':') && strncasecmp(at + 1, "PAPI_", 5) == 0;
}

char *sct_next_event_name(char **list) {
  char *name = *list + strspn(*list, separators);
  name += is_separating_colon(name, name);
  if (!*name) return NULL;
  char *end = name;
  while (*end && !strchr(separators, *end) && !is_separating_colon(name, end)) end++;
  *list = end + (*end != '\0');
  *end = '\0';
  return name;
}
