#include "base/lock.h"

#include "base/memory.h"

sigset_t sct_defer_signals(bool faults_too) {
  /* A fault that is blocked kills the process without its handler. */
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t deferred, before;
  sigfillset(&deferred);
  for (size_t i = 0; !faults_too && i < SCT_LENGTH(faults); i++) sigdelset(&deferred, faults[i]);
  pthread_sigmask(SIG_BLOCK, &deferred, &before);
  return before;
}

void sct_restore_signals(const sigset_t *mask) { pthread_sigmask(SIG_SETMASK, mask, NULL); }

void sct_lock(struct sct_lock *lock) {
  sigset_t mask = sct_defer_signals(false);
  pthread_mutex_lock(&lock->mutex);
  lock->holders_mask = mask;
}

void sct_unlock(struct sct_lock *lock) {
  sigset_t mask = lock->holders_mask;
  pthread_mutex_unlock(&lock->mutex);
  sct_restore_signals(&mask);
}
