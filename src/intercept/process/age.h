/* How long a process has lived, as the kernel has it. An exec does not start it anew. */
#ifndef SCT_INTERCEPT_PROCESS_AGE_H
#define SCT_INTERCEPT_PROCESS_AGE_H

#include <sys/types.h>

/* Seconds since the machine started. */
double sct_uptime(void);

/* Seconds, to about a hundredth. 0 if the process has gone, or there is no /proc. */
double sct_process_age(pid_t process);

#endif
