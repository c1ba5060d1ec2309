/* The kernel's software events, under PAPI's names. On a processor that is newer than its tables
 * PAPI turns off its whole perf_event component, although these do not depend on the processor. */
#ifndef SCT_COUNTERS_KERNEL_EVENTS_H
#define SCT_COUNTERS_KERNEL_EVENTS_H

#include <stddef.h>

/* NULL past the last one. */
const char *sct_kernel_event_name(size_t event);
/* -1 if there is none of that name. */
int sct_kernel_event_find(const char *name);
/* A descriptor from which the calling thread's 64-bit count can be read, or -1. */
int sct_kernel_event_open(int event);

#endif
