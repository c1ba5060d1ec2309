/* Forks while another thread makes the first call of the process, and times something in the child.
 * Each attempt is a new process, and gives that thread a longer lead. */
#include "guest.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ATTEMPTS = 40, LEAD_STEP_NS = 10000, PATIENCE_MS = 10000 };

static atomic_bool waiting, forking;
static long lead_ns;

static long nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

static void *make_first_call(void *unused) {
  for (waiting = true; !forking;) {
  }
  SCT_SCOPE("first");
  return unused;
}

static void give_lead(void) {
  forking = true;
  for (long end = nanoseconds() + lead_ns; nanoseconds() < end;) {
  }
}

static bool child_ends(void) {
  pthread_atfork(give_lead, NULL, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, make_first_call, NULL);
  while (!waiting) usleep(100);
  pid_t child = fork();
  if (child == 0) {
    SCT_SCOPE("child");
    _exit(0);
  }
  pthread_join(thread, NULL);
  for (int waited = 0; waited < PATIENCE_MS; waited++, usleep(1000))
    if (waitpid(child, NULL, WNOHANG) == child) return true;
  kill(child, SIGKILL);
  return false;
}

int main(void) {
  int ended = 0;
  for (int status = 0; status == 0 && ended < ATTEMPTS; ended += status == 0) {
    lead_ns += LEAD_STEP_NS;
    if (fork() == 0) _exit(!child_ends());
    wait(&status);
  }
  SAY("%d children ended, sum %ld\n", ended, step());
  end();
}
