/* File I/O in a signal handler, in a thread that is cancelled, and in calls that fail. */
#include "guest.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

static int scratch;
static _Atomic int handled;

static void on_alarm(int signal) { handled += pwrite(scratch, &signal, 1, 0) == 1; }

static void *write_for_ever(void *unused) {
  while (pwrite(scratch, "x", 1, 0) == 1) free(malloc(5000));
  return unused;
}

int main(void) {
  scratch = open("scratch", O_RDWR | O_CREAT, 0640);
  struct stat file;
  fstat(scratch, &file);
  unlink("scratch");
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, write_for_ever, NULL);
  while (handled < 300) {
    SCT_SCOPE("allocate");
    free(malloc(5000));
  }
  /* First, as glibc 2.36 deadlocks if a handler that writes interrupts its own for cancelling. */
  signal(SIGALRM, SIG_IGN);
  void *result;
  pthread_cancel(thread);
  pthread_join(thread, &result);
  printf("mode %o, cancelled %d\n", file.st_mode & 0777, result == PTHREAD_CANCELED);

  char text[64] = "";
  FILE *log = fopen("log.txt", "w"), *memory = fmemopen(text, sizeof text, "w");
  errno = EDOM;
  fprintf(memory, "%m");
  fclose(memory);
  fprintf(log, "%s %g %d\n", text, 0.5, errno);
  long got = read(fileno(log), text, 1);
  printf("read %ld: %m\n", got);
  end();
}
