/* Keeps libsct's own output from ending the program or one of its threads. */
#ifndef SCT_BASE_HARMLESS_WRITES_H
#define SCT_BASE_HARMLESS_WRITES_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>

struct sct_harmless_writes {
  sigset_t programs_mask;
  sigset_t ours; /* the signals that were not pending yet, and so can only come of our writes */
  int cancel_state;
};

static inline struct sct_harmless_writes sct_harmless_writes_begin(void) {
  struct sct_harmless_writes writes;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &writes.cancel_state);
  sigemptyset(&writes.ours);
  sigaddset(&writes.ours, SIGPIPE);
  sigaddset(&writes.ours, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &writes.ours, &writes.programs_mask);
  sigset_t pending;
  sigpending(&pending);
  if (sigismember(&pending, SIGPIPE)) sigdelset(&writes.ours, SIGPIPE);
  if (sigismember(&pending, SIGXFSZ)) sigdelset(&writes.ours, SIGXFSZ);
  return writes;
}

static inline void sct_harmless_writes_end(const struct sct_harmless_writes *writes) {
  int error = errno;
  while (sigtimedwait(&writes->ours, NULL, &(struct timespec){0}) > 0) continue;
  pthread_sigmask(SIG_SETMASK, &writes->programs_mask, NULL);
  pthread_setcancelstate(writes->cancel_state, NULL);
  errno = error;
}

/* Until the block ends, a closed pipe or a limit on file sizes fails the write and raises no
 * signal, and a request to cancel the thread waits for the program's next cancellation point. */
#define SCT_HARMLESS_WRITES                                                                        \
  __attribute__((cleanup(sct_harmless_writes_end), unused))                                        \
  const struct sct_harmless_writes writes_ = sct_harmless_writes_begin()

#endif
