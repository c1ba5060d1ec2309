/* Forks beside its threads, with output still in a buffer, and counts its children. */
#include "guest.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int signals, forks;
static atomic_bool busy, finished;

static void count_signal(int signal) { signals += signal == SIGCHLD; }
static void count_fork(void) { forks++; }

static void *keep_busy(void *unused) {
  while (!finished) {
    SCT_SCOPE("busy");
    busy = true;
    usleep(10);
  }
  return unused;
}

int main(void) {
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = count_signal, .sa_flags = SA_RESTART}, NULL);
  pthread_atfork(count_fork, NULL, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, keep_busy, NULL);
  /* A child that is forked before the first call is another case, which first_call.c covers. */
  while (!busy) usleep(100);
  FILE *log = fopen("log.txt", "w");
  for (int i = 0; i < 3; i++) {
    fprintf(log, "child %d\n", i);
    if (fork() == 0) {
      SCT_SCOPE("child");
      if (i == 0) exit(4);
      if (i == 1) execl("/bin/sh", "sh", "-c", "echo from a shell; exit 5", NULL);
      _exit(6);
    }
    int status;
    wait(&status);
    while (signals <= i) usleep(100);
    SAY("status %d\n", WEXITSTATUS(status));
  }
  finished = true;
  pthread_join(thread, NULL);
  end();
  SAY("%d forks, %d signals, ", forks, signals);
  SAY("%s\n", wait(NULL) < 0 && errno == ECHILD ? "no more children" : "a strange child");
}
