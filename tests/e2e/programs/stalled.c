/* Usage: stalled MILLISECONDS
 * Computes for 2 s beside a thread that computes for 1 s, and sleeps for an hour. Both threads are
 * held up for so much real time, as on a busy machine. */
#include "../../machine/work.h"

#include <pthread.h>
#include <sct.h>
#include <stdlib.h>

static long stall_ms;

static long real_ms(void) {
  struct timespec now = {0};
  kernel(SYS_clock_gettime, CLOCK_MONOTONIC, (long)&now, 0, 0, 0, 0);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void stall(void) {
  for (long end = real_ms() + stall_ms; real_ms() < end;) continue;
}

static void *help(void *unused) {
  SCT_SCOPE("help");
  stall();
  compute(1);
  return unused;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  stall_ms = strtol(argv[1], NULL, 10);
  pthread_t helper;
  sct_start(sct_timer("compute"));
  pthread_create(&helper, NULL, help, NULL);
  compute(2);
  sct_stop(sct_timer("compute"));
  pthread_join(helper, NULL);
  sct_start(sct_timer("sleep"));
  stall();
  usleep(3600U * 1000000);
  sct_stop(sct_timer("sleep"));
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
}
