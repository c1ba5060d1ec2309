/* An event whose callback does the worst while libsct reads it, as the argument says. */
#include <sct.h>

#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <sde_lib.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int timer;
static long long count;
static void (*during_read)(void);
static pthread_barrier_t meeting;

static long long read_count(void *unused) {
  (void)unused;
  void (*action)(void) = during_read;
  during_read = NULL;
  if (action) action();
  return count;
}

static void report(int number) {
  (void)number;
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
}

static void spoil_state(void) {
  feraiseexcept(FE_INVALID | FE_DIVBYZERO);
  errno = EDOM;
}

static void interrupt(void) { raise(SIGUSR1); }

static void wait_for_fork(void) {
  pthread_barrier_wait(&meeting);
  pthread_barrier_wait(&meeting);
}

static void *time_once(void *unused) {
  sct_start(timer);
  count += 5;
  sct_stop(timer);
  return unused;
}

static int fork_beside_a_read(void) {
  pthread_t thread;
  int status = -1;
  pthread_barrier_init(&meeting, NULL, 2);
  during_read = wait_for_fork;
  pthread_create(&thread, NULL, time_once, NULL);
  pthread_barrier_wait(&meeting);
  if (fork() == 0) {
    time_once(NULL);
    sct_finalize();
    _exit(0);
  }
  wait(&status);
  pthread_barrier_wait(&meeting);
  pthread_join(thread, NULL);
  return status;
}

int main(int argc, char **argv) {
  const char *mode = argv[argc - 1];
  papi_sde_register_counter_cb(papi_sde_init("TEST"), "COUNT", PAPI_SDE_RO | PAPI_SDE_INSTANT,
                               PAPI_SDE_long_long, read_count, NULL);
  signal(SIGUSR1, report);
  timer = sct_new_timer("t");
  time_once(NULL);
  if (strcmp(mode, "fork") == 0) {
    if (fork_beside_a_read() != 0) return 3;
  } else if (strcmp(mode, "signal") == 0) {
    during_read = interrupt;
    time_once(NULL);
  } else {
    during_read = spoil_state;
    feclearexcept(FE_ALL_EXCEPT);
    errno = 0;
    time_once(NULL);
    if (errno || fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT)) return 4;
  }
  printf("counted %.0f\n", sct_event(timer, "sde:::TEST::COUNT"));
  return 0;
}
