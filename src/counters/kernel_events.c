#include "counters/kernel_events.h"

#include "base/memory.h"

#include <linux/perf_event.h>
#include <strings.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct {
  const char *name;
  unsigned config;
} events[] = {
    {"perf::TASK-CLOCK", PERF_COUNT_SW_TASK_CLOCK},
    {"perf::CPU-CLOCK", PERF_COUNT_SW_CPU_CLOCK},
    {"perf::PAGE-FAULTS", PERF_COUNT_SW_PAGE_FAULTS},
    {"perf::MINOR-FAULTS", PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"perf::MAJOR-FAULTS", PERF_COUNT_SW_PAGE_FAULTS_MAJ},
};

const char *sct_kernel_event_name(size_t event) {
  return event < SCT_LENGTH(events) ? events[event].name : NULL;
}

int sct_kernel_event_find(const char *name) {
  for (size_t i = 0; i < SCT_LENGTH(events); i++)
    if (strcasecmp(name, events[i].name) == 0) return (int)i;
  return -1;
}

int sct_kernel_event_open(int event) {
  /* User mode only, as in PAPI's default domain, which needs no privilege. */
  struct perf_event_attr attributes = {.type = PERF_TYPE_SOFTWARE,
                                       .size = sizeof attributes,
                                       .config = events[event].config,
                                       .exclude_kernel = 1,
                                       .exclude_hv = 1};
  return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}
