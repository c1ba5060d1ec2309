/* No allocator tells whether the calling thread holds its lock, so this tries, under a timer. */
#include "intercept/process/heap.h"

#include "base/interrupted.h"

#include <setjmp.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef sigev_notify_thread_id /* the name in sigevent(7), which older C libraries lack */
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* Too large for the cache of each thread, which needs no lock. */
enum { TRIAL_BYTES = 1 << 16 };

static sigjmp_buf timed_out;

static void give_up(int signal) { siglongjmp(timed_out, signal); }

static bool can_allocate(timer_t timer) {
  /* A handler that was set with SA_NODEFER leaves no sign, but is rare enough for a longer wait. */
  struct itimerspec patience = {.it_value = {.tv_sec = 5}};
  if (sct_maybe_in_signal_handler()) patience.it_value = (struct timespec){.tv_nsec = 500000000};
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, SIGRTMAX);
  if (sigsetjmp(timed_out, 0)) return false;
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
  timer_settime(timer, 0, &patience, NULL);
  void *volatile block = malloc(TRIAL_BYTES);
  free(block);
  timer_settime(timer, 0, &(struct itimerspec){0}, NULL);
  return true;
}

bool sct_heap_is_locked(void) {
  static const char message[] =
      "sct: no report, as exit was called in a signal handler that had "
      "interrupted malloc. sct run --snapshots DIR keeps what is measured\n";
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX};
  event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
  timer_t timer;
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) return false;
  struct sigaction programs_action;
  sigset_t programs_mask;
  pthread_sigmask(SIG_BLOCK, NULL, &programs_mask);
  sigaction(SIGRTMAX, &(struct sigaction){.sa_handler = give_up}, &programs_action);
  bool locked = !can_allocate(timer);
  timer_delete(timer);
  sigaction(SIGRTMAX, &programs_action, NULL);
  pthread_sigmask(SIG_SETMASK, &programs_mask, NULL);
  if (locked) (void)!write(STDERR_FILENO, message, sizeof message - 1);
  return locked;
}
