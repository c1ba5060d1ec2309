/* Whether the kernel lets a user count the processor's events. */
#include "sources/events/events.h"

#include <fcntl.h>
#include <glob.h>
#include <unistd.h>

int sct_perf_event_paranoid(void) {
  char level[16] = "";
  int file = open("/proc/sys/kernel/perf_event_paranoid", O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  ssize_t length = read(file, level, sizeof level - 1);
  close(file);
  return length > 0 ? (int)strtol(level, NULL, 10) : 0;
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
