/* Takes over every signal in one way or another, and then computes for long enough to be sampled.
 */
#define _GNU_SOURCE
#include "guest.h"

#include <errno.h>
#include <fenv.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static volatile sig_atomic_t caught;
static volatile long sink;

static void note(int signal) { caught = signal; }

static void compute(void) {
  for (clock_t end = clock() + CLOCKS_PER_SEC / 25; clock() < end;)
    for (int i = 0; i < 10000; i++) sink += i;
}

static void set_all(void (*handler)(int)) {
  for (int signal = 1; signal < NSIG; signal++)
    sigaction(signal, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void handlers(void) {
  set_all(note);
  compute();
  SAY("caught %d\n", caught);
  set_all(SIG_DFL);
  compute();
}

static void blocked(void) {
  sigset_t all, pending;
  memset(&all, 0xff, sizeof all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  int descriptor = signalfd(-1, &all, SFD_NONBLOCK);
  compute();
  sigpending(&pending);
  struct signalfd_siginfo info;
  SAY("none pending: %d\n", sigisemptyset(&pending));
  SAY("read %zd\n", read(descriptor, &info, sizeof info));
  SAY("took %d\n", sigtimedwait(&all, NULL, &(struct timespec){0}));
}

/* None of these calls is restarted after a handler. */
static void sleeps(void) {
  int failed = 0;
  for (clock_t end = clock() + CLOCKS_PER_SEC / 10; clock() < end;) {
    for (int i = 0; i < 20000; i++) sink += i;
    failed += nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL) != 0;
    failed += ppoll(NULL, 0, &(struct timespec){.tv_nsec = 1000}, NULL) != 0;
  }
  SAY("%d sleeps were interrupted\n", failed);
}

static void state(void) {
  fesetround(FE_UPWARD);
  errno = EDOM;
  compute();
  SAY("errno %d, rounding %d\n", errno, fegetround());
  fesetround(FE_TONEAREST);
}

static void spin(void) {
  for (int i = 0; i < 20000000; i++) sink += i;
}

/* A coroutine whose stack has no room for a signal's frame. */
static void small_stack(void) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, page, PROT_NONE);
  static ucontext_t caller, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = pages + page, .ss_size = 512};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, spin, 0);
  swapcontext(&caller, &coroutine);
}

static void own_signal_stack(void) {
  static char room[1 << 16];
  stack_t before;
  sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, &before);
  compute();
  SAY("there was no signal stack: %d\n", before.ss_flags == SS_DISABLE);
}

static void say_cleaned(void *unused) { SAY("cleaned up\n"); }

static void *until_cancelled(void *barrier) {
  pthread_cleanup_push(say_cleaned, NULL);
  SAY("sum %ld\n", step());
  compute();
  pthread_barrier_wait(barrier);
  for (;;) pause();
  pthread_cleanup_pop(0);
  return NULL;
}

static void cancel(void) {
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, 2);
  for (int i = 0; i < 3; i++) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, NULL, until_cancelled, &barrier);
    pthread_barrier_wait(&barrier);
    usleep(2000);
    pthread_cancel(thread);
    pthread_join(thread, &result);
    SAY("cancelled: %d\n", result == PTHREAD_CANCELED);
  }
}

static void *brief(void *unused) {
  step();
  return unused;
}

/* Timers that outlived their threads would use up the signals that may be pending. */
static void own_timer(void) {
  for (int i = 0; i < 100; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, brief, NULL);
    pthread_join(thread, NULL);
  }
  int timers = 0;
  char line[256];
  FILE *list = fopen("/proc/self/timers", "r");
  while (list && fgets(line, sizeof line, list)) timers += strncmp(line, "ID:", 3) == 0;
  timer_t timer;
  SAY("few timers: %d, created %d\n", timers < 10, timer_create(CLOCK_MONOTONIC, NULL, &timer));
}

static void new_images(char *self) {
  if (fork() == 0) {
    compute();
    _Exit(5);
  }
  int status;
  wait(&status);
  SAY("the child's status is %#x\n", status);
  blocked();
  execl(self, self, "unblock", NULL);
}

int main(int argc, char **argv) {
  SAY("sum %ld\n", step());
  if (strcmp(argv[1], "exec") == 0) new_images(argv[0]);
  if (strcmp(argv[1], "unblock") == 0) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    compute();
  } else {
    SCT_SCOPE("all");
    sleeps();
    state();
    small_stack();
    own_signal_stack();
    own_timer();
    handlers();
    blocked();
    cancel();
  }
  end();
}
