/* A mutex that holds signals back. Programs report from signal handlers, and a handler that
 * interrupted the holder would wait for it for ever, or find half of a change. */
#ifndef SCT_BASE_LOCK_H
#define SCT_BASE_LOCK_H

#include <pthread.h>
#include <signal.h>

struct sct_lock {
  pthread_mutex_t mutex;
  sigset_t holders_mask;
};

#define SCT_LOCK_INITIALIZER                                                                       \
  { .mutex = PTHREAD_MUTEX_INITIALIZER }

void sct_lock(struct sct_lock *lock);
void sct_unlock(struct sct_lock *lock);

/* Holds signals back until the block ends, for a change that needs no mutex, such as a malloc. */
#define SCT_DEFER_SIGNALS                                                                          \
  __attribute__((cleanup(sct_restore_signals), unused)) const sigset_t callers_mask_ =             \
      sct_defer_signals()

sigset_t sct_defer_signals(void);
void sct_restore_signals(const sigset_t *mask);

#endif
