/* Whether the kernel lets a user count the processor's events. */
#include "sources/events/events.h"

#include "base/private_descriptors.h"

#include <glob.h>
#include <stdlib.h>

int sct_perf_event_paranoid(void) {
  char level[16];
  sct_find_kernel_line("/proc/sys/kernel/perf_event_paranoid", "", level, sizeof level);
  return (int)strtol(level, NULL, 10);
}

const char *sct_counters_forbidden(void) {
  return sct_perf_event_paranoid() > 2
             ? "kernel.perf_event_paranoid is above 2; an administrator can set it to 2 with sysctl"
             : NULL;
}

static bool exists(const char *pattern) {
  glob_t found;
  if (glob(pattern, GLOB_BRACE, NULL, &found)) return false;
  globfree(&found);
  return true;
}

bool sct_processor_has_counters(void) {
  return exists("/sys/bus/event_source/devices/{cpu,armv,apple}*");
}

bool sct_processor_lacks_counters(void) {
  return !sct_processor_has_counters() && exists("/sys/bus/event_source/devices/software");
}
