/* Closes a descriptor at a given time, whatever the program is doing then.
 *
 * A signal would cut the program's sleep short, and a child process would show in wait(). So this
 * takes a thread, which lives only until that time. A signal handler may call these functions. The
 * caller blocks all signals, and keeps other threads out. */
#ifndef SCT_INTERCEPT_PROCESS_BARE_TIMER_H
#define SCT_INTERCEPT_PROCESS_BARE_TIMER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>
#include <time.h>

struct sct_closing {
  atomic_int *descriptor;  /* becomes -1 */
  const struct stat *file; /* a descriptor that has come to stand for another is left open */
  const char *last_words;  /* are written first, if there is room */
  size_t size;
  struct timespec time; /* on CLOCK_MONOTONIC */
};

void sct_close_now(const struct sct_closing *closing);

/* False if there can be no thread. `closing` must stay as it is until the timer is stopped. */
bool sct_bare_timer_start(const struct sct_closing *closing);

/* Returns once the kernel no longer counts the thread. The time may or may not have come. */
void sct_bare_timer_stop(void);

/* For the child of a fork: the thread has stayed with the parent. */
void sct_bare_timer_forget(void);

#endif
