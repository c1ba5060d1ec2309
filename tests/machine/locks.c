/* MPICH's threads share a mutex, which one that polls gives up for just a moment between two polls.
 * If it kept winning it back, a thread with work to do would stay blocked, the job would seem to
 * wait, and time would pass. So threads get MPICH's mutexes in the order in which they ask. */
#include "preload.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

enum { MOST_MUTEXES = 256 };

static struct queue {
  pthread_mutex_t *_Atomic mutex;
  atomic_int tickets, served;
} queues[MOST_MUTEXES];

static struct queue *queue_for(pthread_mutex_t *mutex) {
  for (struct queue *queue = queues; queue < queues + MOST_MUTEXES; queue++) {
    pthread_mutex_t *found = NULL;
    if (atomic_compare_exchange_strong(&queue->mutex, &found, mutex) || found == mutex)
      return queue;
  }
  abort();
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex) {
  if (!is_in_mpich(__builtin_return_address(0))) return NEXT(pthread_mutex_lock)(mutex);
  struct queue *queue = queue_for(mutex);
  for (int ticket = queue->tickets++, served; (served = queue->served) != ticket;)
    kernel(SYS_futex, (long)&queue->served, FUTEX_WAIT, served, 0, 0, 0);
  int error = NEXT(pthread_mutex_lock)(mutex);
  if (++queue->served != queue->tickets)
    kernel(SYS_futex, (long)&queue->served, FUTEX_WAKE, INT_MAX, 0, 0, 0);
  return error;
}
