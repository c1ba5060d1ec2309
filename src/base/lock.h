/* A mutex that holds signals back. Programs report from signal handlers, and a handler that
 * interrupted the holder would wait for it for ever, or find half of a change. */
#ifndef SCT_BASE_LOCK_H
#define SCT_BASE_LOCK_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

struct sct_lock {
  pthread_mutex_t mutex;
  sigset_t holders_mask;
};

#define SCT_LOCK_INITIALIZER                                                                       \
  { .mutex = PTHREAD_MUTEX_INITIALIZER }

void sct_lock(struct sct_lock *lock);
void sct_unlock(struct sct_lock *lock);

static inline void sct_unlock_at_end(struct sct_lock *const *lock) { sct_unlock(*lock); }

/* Holds the lock until the block ends. */
#define SCT_LOCKED(lock)                                                                           \
  __attribute__((cleanup(sct_unlock_at_end), unused)) struct sct_lock *const locked_ = (lock);     \
  sct_lock(locked_)

/* Holds signals back until the block ends, for a change that needs no mutex, such as a malloc. */
#define SCT_DEFER_SIGNALS SCT_HOLD_SIGNALS(false)
/* The same with faults, and so with all that the program can handle. */
#define SCT_BLOCK_PROGRAMS_SIGNALS SCT_HOLD_SIGNALS(true)
#define SCT_HOLD_SIGNALS(faults_too)                                                               \
  __attribute__((cleanup(sct_restore_signals), unused)) const sigset_t callers_mask_ =             \
      sct_defer_signals(faults_too)

sigset_t sct_defer_signals(bool faults_too);
void sct_restore_signals(const sigset_t *mask);

#endif
