#include "base/background.h"

#include "base/clocks.h"
#include "base/guard.h"
#include "base/lock.h"

bool sct_start_background(pthread_t *thread, void *(*work)(void *), void *argument) {
  SCT_GUARD; /* a thread inherits the traps of the one that starts it */
  SCT_BLOCK_PROGRAMS_SIGNALS;
  return pthread_create(thread, NULL, work, argument) == 0;
}

bool sct_wait_for(sem_t *semaphore, double seconds) {
  int64_t ns = sct_nanoseconds_on(CLOCK_REALTIME) + (int64_t)(seconds > 0 ? seconds * 1e9 : 0);
  struct timespec deadline = {ns / 1000000000, ns % 1000000000};
  while (sem_timedwait(semaphore, &deadline) != 0)
    if (errno != EINTR) return false;
  return true;
}
