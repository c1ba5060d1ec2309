/* Whether the kernel lets a user count the processor's events. */
#include "sources/events/events.h"

#include "base/machine.h"

#include <glob.h>
#include <stdlib.h>

int sct_perf_event_paranoid(void) {
  char level[16];
  sct_kernel_says("/proc/sys/kernel/perf_event_paranoid", "", level, sizeof level);
  return (int)strtol(level, NULL, 10);
}

const char *sct_counters_forbidden(void) {
  return sct_perf_event_paranoid() > 2
             ? "kernel.perf_event_paranoid is above 2; an administrator can set it to 2 with sysctl"
             : NULL;
}

bool sct_processor_has_counters(void) {
  glob_t units;
  if (glob("/sys/bus/event_source/devices/{cpu,armv}*", GLOB_BRACE, NULL, &units)) return false;
  globfree(&units);
  return true;
}
