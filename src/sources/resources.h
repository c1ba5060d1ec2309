/* What the kernel says that this process uses of the machine. These functions take no lock, keep
 * errno, and take no descriptor from the program. */
#ifndef SCT_SOURCES_RESOURCES_H
#define SCT_SOURCES_RESOURCES_H

#include "base/clocks.h"

#include <stdbool.h>
#include <stdint.h>

/* Nanoseconds since the process began, summed over its threads. */
struct sct_core_times {
  int64_t ran;
  int64_t waited; /* ready to run, but without a core; -1 if the kernel does not say */
  int64_t unseen; /* the part of `ran` whose threads are missing from `waited` */
  int64_t main_ran, main_waited;  /* of the process's first thread alone */
  int64_t in_kernel, page_faults; /* another part of `ran`; and a count, of those without I/O */
};

/* `ran` alone, which needs no file: the sum of the threads' schedstat, ended ones included. */
static inline int64_t sct_cpu_time(void) { return sct_cpu_time_of(RUSAGE_SELF); }
/* Unless `take_cpu` is NULL, it is called for each CPU that any thread may run on. */
struct sct_core_times sct_core_times(void (*take_cpu)(int cpu, void *data), void *data);
/* The kernel forgets how long a thread waited when it ends, so the thread calls this before. */
void sct_resources_end_thread(void);
/* For libsct's own thread, whose waiting and binding are not the program's. */
void sct_resources_leave_out_thread(void);
void sct_resources_forked(void);

/* The most bytes that were resident at once since the last exec, or -1. */
int64_t sct_peak_memory(void);
/* The same for a caller that asks often: mostly one cheap system call. False if it took more. */
bool sct_peak_memory_quickly(int64_t *peak);

#endif
