#include "intercept/process/alarms.h"

#include <signal.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { INTERVAL_TIMERS = ITIMER_PROF + 1, MOST_HELD = 4096, MOST_SEARCHED = 1 << 20 };

static struct itimerval interval_timers[INTERVAL_TIMERS];
static struct {
  int id;
  struct itimerspec left;
} held[MOST_HELD];
static int held_count;

/* The kernel numbers the timers of a process upwards from 0. */
static int next_timer_id(void) {
  int id = 0;
  if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_NONE},
              &id) == 0)
    syscall(SYS_timer_delete, id);
  return id;
}

static void hold(int id) {
  struct itimerspec left;
  if (syscall(SYS_timer_gettime, id, &left) != 0) return;
  if (!left.it_value.tv_sec && !left.it_value.tv_nsec) return;
  syscall(SYS_timer_settime, id, 0, &(struct itimerspec){0}, &held[held_count].left);
  held[held_count++].id = id;
}

void sct_alarms_hold(void) {
  for (int which = 0; which < INTERVAL_TIMERS; which++)
    setitimer(which, &(struct itimerval){0}, &interval_timers[which]);
  int end = next_timer_id();
  for (int id = end > MOST_SEARCHED ? end - MOST_SEARCHED : 0; id < end && held_count < MOST_HELD;
       id++)
    hold(id);
}

void sct_alarms_release(void) {
  for (int i = 0; i < held_count; i++)
    syscall(SYS_timer_settime, held[i].id, 0, &held[i].left, NULL);
  held_count = 0;
  for (int which = 0; which < INTERVAL_TIMERS; which++)
    if (timerisset(&interval_timers[which].it_value))
      setitimer(which, &interval_timers[which], NULL);
}
