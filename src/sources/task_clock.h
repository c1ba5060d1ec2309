/* perf_event_open's task clock as a source of signals. It fires only while the thread runs the
 * program's own code, so it interrupts no system call on any kernel. */
#ifndef SCT_SOURCES_TASK_CLOCK_H
#define SCT_SOURCES_TASK_CLOCK_H

/* Sends the calling thread `signal`, with the code POLL_IN, after each period of its CPU time. It
 * holds no descriptor, and no child inherits it. NULL, with errno, if the system refuses. */
void *sct_task_clock_start(int signal, long period_ns);
/* Safe in a signal handler. */
void sct_task_clock_stop(void *clock);

#endif
