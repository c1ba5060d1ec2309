/* Says so if a report waits long for the other ranks. It calls no MPI. */
#ifndef SCT_SESSION_GATHER_WATCHDOG_H
#define SCT_SESSION_GATHER_WATCHDOG_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

struct sct_watchdog {
  bool running;
  const char *outlook;
  sem_t done;
  pthread_t thread;
};

/* `outlook` ends the message, and must last until the stop. */
void sct_watchdog_start(struct sct_watchdog *watchdog, const char *outlook);
/* Does nothing to one that is all zeros. */
void sct_watchdog_stop(struct sct_watchdog *watchdog);

#endif
