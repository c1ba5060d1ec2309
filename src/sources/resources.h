/* What the kernel says that this process uses of the machine. These functions take no lock, keep
 * errno, and make their system calls directly, so no wrapper takes them for the program's I/O. */
#ifndef SCT_SOURCES_RESOURCES_H
#define SCT_SOURCES_RESOURCES_H

#include <stdbool.h>
#include <stdint.h>

/* Nanoseconds since the process began, summed over its threads. */
struct sct_core_times {
  int64_t ran;
  int64_t waited; /* ready to run, but without a core; -1 if the kernel does not say */
};

/* Unless `take_cpu` is NULL, it is called for each CPU that any thread may run on. */
struct sct_core_times sct_core_times(void (*take_cpu)(int cpu, void *data), void *data);
/* The kernel forgets how long a thread waited when it ends, so the thread calls this before. */
void sct_resources_end_thread(void);
/* For libsct's own thread, whose waiting and binding are not the program's. */
void sct_resources_leave_out_thread(void);
void sct_resources_forked(void);

/* The most bytes that were resident at once since the last exec, or -1. */
int64_t sct_peak_memory(void);

/* The same for a caller that asks often. It begins with a struct of zeros. */
struct sct_peak_watch {
  int64_t peak;
  int64_t inherited; /* the peak of the program that ran before exec, if that was higher */
  long faults;
};
/* Updates `peak`, mostly with one cheap system call. False if it took more than that. */
bool sct_peak_watch_update(struct sct_peak_watch *watch);

#endif
