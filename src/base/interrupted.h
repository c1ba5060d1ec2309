/* Whether the caller has interrupted other code of its own thread. */
#ifndef SCT_BASE_INTERRUPTED_H
#define SCT_BASE_INTERRUPTED_H

#include <signal.h>
#include <stdbool.h>

/* A handler runs with its signal blocked. */
static inline bool sct_maybe_in_signal_handler(void) {
  sigset_t blocked;
  sigemptyset(&blocked);
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  return !sigisemptyset(&blocked);
}

#endif
