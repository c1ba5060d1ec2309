/* What the kernel counts for every thread anyway, under the names that PAPI has for perf_event's
 * software events. This way they need no PAPI, no descriptor and no privilege, and context
 * switches are seen, which perf_event shows only to those who may watch the kernel. */
#include "sources/events/source.h"

#include <strings.h>
#include <sys/resource.h>
#include <time.h>

enum { CPU_TIME, ALL_FAULTS, MINOR_FAULTS, MAJOR_FAULTS, SWITCHES };

static const struct {
  const char *name;
  int code;
  const char *meaning; /* NULL for another name of the same event */
} names[] = {
    {"perf::TASK-CLOCK", CPU_TIME, "CPU time in nanoseconds"},
    {"perf::CPU-CLOCK", CPU_TIME, "The same"},
    {"perf::PAGE-FAULTS", ALL_FAULTS, "Page faults"},
    {"perf::FAULTS", ALL_FAULTS, NULL},
    {"perf::MINOR-FAULTS", MINOR_FAULTS, "Page faults that needed no I/O"},
    {"perf::MAJOR-FAULTS", MAJOR_FAULTS, "Page faults that needed I/O"},
    {"perf::CONTEXT-SWITCHES", SWITCHES, "Context switches, voluntary or not"},
    {"perf::CS", SWITCHES, NULL},
    {"perf::PERF_COUNT_SW_CONTEXT_SWITCHES", SWITCHES, NULL},
};

/* As in PAPI, the prefix may be left out. */
static const char *find(const char *name, struct sct_event *event) {
  for (size_t i = 0; i < SCT_LENGTH(names); i++)
    if (strcasecmp(name, names[i].name) == 0 ||
        strcasecmp(name, names[i].name + sizeof "perf::" - 1) == 0)
      *event = (struct sct_event){.source = &sct_kernel_events,
                                  .code = names[i].code,
                                  .group = names[i].code == CPU_TIME,
                                  .integer_only = true};
  return NULL;
}

/* One system call serves a group: the clock, or all the others. */
static bool read_group(int handle, const int *codes, int count, long long *totals) {
  (void)handle;
  struct timespec time = {0};
  struct rusage usage = {0};
  if (*codes == CPU_TIME ? clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time)
                         : getrusage(RUSAGE_THREAD, &usage))
    return false;
  const long long by_code[] = {[CPU_TIME] = time.tv_sec * 1000000000LL + time.tv_nsec,
                               [ALL_FAULTS] = usage.ru_minflt + usage.ru_majflt,
                               [MINOR_FAULTS] = usage.ru_minflt,
                               [MAJOR_FAULTS] = usage.ru_majflt,
                               [SWITCHES] = usage.ru_nvcsw + usage.ru_nivcsw};
  for (int i = 0; i < count; i++) totals[i] = by_code[codes[i]];
  return true;
}

const struct sct_event_source sct_kernel_events = {.find = find, .read = read_group};

void sct_kernel_events_list(sct_event_visitor *visit, void *data) {
  for (size_t i = 0; i < SCT_LENGTH(names); i++)
    if (names[i].meaning) visit(names[i].name, names[i].meaning, data);
}
