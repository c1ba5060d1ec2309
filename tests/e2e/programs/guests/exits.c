/* Ends in the way that argv[1] names, with a timer running and output in a buffer. */
#define _GNU_SOURCE
#include "guest.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static void leave(int signal) { exit(signal); }
static void *exit_from_thread(void *unused) { exit(unused ? 0 : 8); }

int main(int argc, char **argv) {
  const char *way = argc > 1 ? argv[1] : "";
  SCT_SCOPE("main");
  SAY("sum %ld\n", step());
  REPORT();
  printf("in a buffer\n");
  pthread_t thread;
  if (strcmp(way, "_exit") == 0) _exit(3);
  if (strcmp(way, "quick_exit") == 0) quick_exit(4);
  if (strcmp(way, "abort") == 0) abort();
  if (strcmp(way, "fault") == 0) *(volatile int *)8 = 1; /* NOLINT(performance-no-int-to-ptr) */
  if (strcmp(way, "killed") == 0) raise(SIGTERM);
  if (strcmp(way, "handler") == 0) signal(SIGTERM, leave), raise(SIGTERM);
  if (strcmp(way, "pthread_exit") == 0) pthread_exit(NULL);
  if (strcmp(way, "exec") == 0) execl("/bin/sh", "sh", "-c", "exit 7", NULL);
  if (strcmp(way, "thread") == 0) pthread_create(&thread, NULL, exit_from_thread, NULL), pause();
  if (strcmp(way, "closed") == 0) {
    /* Its data file takes the place of stderr. */
    close(STDERR_FILENO);
    fputs("data\n", fopen("data.txt", "w"));
  }
  exit(9);
}
