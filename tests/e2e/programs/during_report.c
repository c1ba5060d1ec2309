/* Usage: sct run -o FIFO during_report FIFO HABIT
 * Returns 7 from main. A second thread then waits until the report opens the FIFO, and acts while
 * the report cannot go on: the FIFO is too small for it, and only a child reads it, later. */
#define _GNU_SOURCE
#include <sct.h>

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { HOUR = 3600 };

static const char *habit;
static int fifo, go[2];
static timer_t timer;
static pthread_t main_thread;

static void say(const char *text) { (void)!write(STDOUT_FILENO, text, strlen(text)); }

static void tell_alarms(void) {
  struct itimerval interval;
  struct itimerspec posix;
  for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++)
    say(getitimer(which, &interval) == 0 && timerisset(&interval.it_value) ? "set " : "held ");
  say(timer_gettime(timer, &posix) == 0 && posix.it_value.tv_sec ? "set\n" : "held\n");
}

static void tell_alarms_at_last(int status, void *unused) { tell_alarms(); }

/* What a destructor registers runs after all destructors. */
__attribute__((destructor)) static void unload(void) {
  if (strcmp(habit, "alarms") == 0) on_exit(tell_alarms_at_last, NULL);
}

static void set_alarms(void) {
  for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++)
    setitimer(which, &(struct itimerval){.it_value.tv_sec = HOUR}, NULL);
  timer_create(CLOCK_MONOTONIC, NULL, &timer);
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = HOUR}, NULL);
}

static void *act(void *unused) {
  poll(&(struct pollfd){.fd = fifo, .events = POLLIN}, 1, -1);
  if (strcmp(habit, "alarms") == 0) tell_alarms();
  if (strcmp(habit, "failure") == 0) pthread_kill(main_thread, SIGSEGV);
  if (strcmp(habit, "interrupt") == 0) kill(getpid(), SIGTERM);
  if (strcmp(habit, "stderr") == 0) fputs("from the thread\n", stderr);
  (void)!write(go[1], "", 1);
  if (strcmp(habit, "exit") == 0) exit(1);
  if (strcmp(habit, "_exit") == 0) _exit(1);
  if (strcmp(habit, "quick_exit") == 0) quick_exit(1);
  if (strcmp(habit, "abort") == 0) abort();
  if (strcmp(habit, "fault") == 0) *(volatile int *)8 = 1; /* NOLINT(performance-no-int-to-ptr) */
  return unused;
}

static void read_when_told(void) {
  char bytes[4096];
  close(go[1]);
  (void)!read(go[0], bytes, 1);
  fcntl(fifo, F_SETFL, 0);
  while (read(fifo, bytes, sizeof bytes) > 0) continue;
  _exit(0);
}

int main(int argc, char **argv) {
  if (argc != 3 || pipe(go) != 0) return 2;
  habit = argv[2];
  fifo = open(argv[1], O_RDONLY | O_NONBLOCK);
  int room = fcntl(fifo, F_SETPIPE_SZ, 1);
  if (fork() == 0) read_when_told();
  for (int i = 0; i < room / 16; i++) {
    char name[32];
    snprintf(name, sizeof name, "timer %d", i);
    sct_start(sct_timer(name));
    sct_stop(sct_timer(name));
  }
  if (strcmp(habit, "stderr") == 0 && !freopen("log", "w", stderr)) return 2;
  set_alarms();
  main_thread = pthread_self();
  pthread_t thread;
  pthread_create(&thread, NULL, act, NULL);
  return 7;
}
