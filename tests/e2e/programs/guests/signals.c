/* Has handlers and a mask of its own, and takes one signal by waiting for it. */
#include "guest.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t caught;

static void note(int signal) { caught = signal; }

static void show_mask(void) {
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  for (int signal = 1; signal < 32; signal++)
    if (sigismember(&mask, signal)) SAY("%d is blocked\n", signal);
}

int main(void) {
  SAY("sum %ld\n", step());
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGUSR1);
  sigprocmask(SIG_BLOCK, &awaited, NULL);
  signal(SIGPIPE, SIG_IGN);
  static const int handled[] = {SIGTERM, SIGINT, SIGXCPU, SIGPROF, SIGALRM, SIGABRT};
  for (size_t i = 0; i < sizeof handled / sizeof *handled; i++) {
    signal(handled[i], note);
    usleep(5000);
    raise(handled[i]);
    SAY("caught %d\n", caught);
  }
  /* A thread of libsct's that did not block it would take it, and end the process. */
  kill(getpid(), SIGUSR1);
  int taken;
  sigwait(&awaited, &taken);
  end();
  SAY("took %d, SIGPIPE is %s\n", taken, signal(SIGPIPE, SIG_DFL) == SIG_IGN ? "ignored" : "not");
  show_mask();
}
