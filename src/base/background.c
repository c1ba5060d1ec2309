#include "base/background.h"

#include "base/guard.h"

#include <errno.h>
#include <signal.h>
#include <time.h>

bool sct_start_background(pthread_t *thread, void *(*work)(void *), void *argument) {
  SCT_GUARD; /* a thread inherits the traps of the one that starts it */
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = pthread_create(thread, NULL, work, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return started;
}

bool sct_wait_for(sem_t *semaphore, double seconds) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  long long ns = deadline.tv_nsec + (long long)(seconds > 0 ? seconds * 1e9 : 0);
  deadline.tv_sec += (time_t)(ns / 1000000000);
  deadline.tv_nsec = (long)(ns % 1000000000);
  while (sem_timedwait(semaphore, &deadline) != 0)
    if (errno != EINTR) return false;
  return true;
}
