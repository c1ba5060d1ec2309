#include "intercept/process/shelter.h"

#include "base/guard.h"
#include "base/signal_frame.h"

#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* The program's alarms stop for a while, so that the time of a report does not set them off. */
enum { INTERVAL_TIMERS = ITIMER_PROF + 1, MOST_HELD = 4096, MOST_SEARCHED = 1 << 20 };

static struct itimerval interval_timers[INTERVAL_TIMERS];
static struct {
  int id;
  struct itimerspec left;
} held_timers[MOST_HELD];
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
  syscall(SYS_timer_settime, id, 0, &(struct itimerspec){0}, &held_timers[held_count].left);
  held_timers[held_count++].id = id;
}

/* Stops those of alarm, setitimer and timer_create. Blocking their signals would not do, as any
 * other thread could take them. For one thread at a time, which may be in a signal handler. */
static void alarms_hold(void) {
  for (int which = 0; which < INTERVAL_TIMERS; which++)
    setitimer(which, &(struct itimerval){0}, &interval_timers[which]);
  int end = next_timer_id();
  for (int id = end > MOST_SEARCHED ? end - MOST_SEARCHED : 0; id < end && held_count < MOST_HELD;
       id++)
    hold(id);
}

/* Each goes on with the time that it had left. */
static void alarms_release(void) {
  for (int i = 0; i < held_count; i++)
    syscall(SYS_timer_settime, held_timers[i].id, 0, &held_timers[i].left, NULL);
  held_count = 0;
  for (int which = 0; which < INTERVAL_TIMERS; which++)
    if (timerisset(&interval_timers[which].it_value))
      setitimer(which, &interval_timers[which], NULL);
}

#ifndef sigev_notify_thread_id /* the name in sigevent(7), which older C libraries lack */
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* Valgrind takes a jump of less than 2 MB for a large frame, and not for a change of stacks. */
enum { STACK_BYTES = 1 << 20, MARGIN_BYTES = 2 << 20 };
/* Too large for malloc's cache in each thread, which needs no lock. */
enum { TRIAL_BYTES = 1 << 16 };
/* Another thread waits so long for the report, and then so long for the rest of exit. */
enum { REPORT_WAIT_MS = 10000, EXIT_WAIT_MS = 1000 };
/* The report is looked at once in a tick. At a sudden end it may wait so many for one lock. */
enum { TICK_MS = 500, TICKS_FOR_LOCK = 3 };

/* Milliseconds. A signal handler may have interrupted the holder of a lock, which then never comes
 * free. One that was set with SA_NODEFER leaves no sign, but is rare enough to wait longer. */
static const struct patience {
  long heap, report;
} usual_patience = {5000, 600000}, patience_in_handler = {500, 60000};

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGSYS};
/* By these a user can still end a report, unless the program handles them. */
static const int interruptions[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};

static _Atomic pid_t occupant; /* the thread that came first; it stays set */
static atomic_bool is_over;

/* Static, as the caller's stack may have no room. */
static struct {
  void (*report)(void);
  const void *handlers_stack; /* NULL if the caller shows no sign of being a signal handler */
  const char *volatile if_late, *volatile failure;
  bool is_sudden;
  volatile long ticks_left;
  uintptr_t awaited_lock; /* at the last tick, or 0 */
  int ticks_at_lock;
  sigjmp_buf way_out;
  ucontext_t inside, outside;
  sigset_t borrowed;
  struct sigaction programs_actions[NSIG];
  int deadline_signal; /* or 0 */
  timer_t deadline;
} shelter;

/* Not sct_thread_id, as the child of a vfork ends by _exit. */
static pid_t thread_id(void) { return (pid_t)syscall(SYS_gettid); }

void sct_shelter_give_way(void) {
  if (!occupant || occupant == thread_id()) return;
  SCT_KEEP_ERRNO;
  if (syscall(SYS_tgkill, getpid(), occupant, 0) != 0) return; /* this is the child of a fork */
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  bool delayed = !is_over;
  for (int waited = 0; !is_over && waited < REPORT_WAIT_MS; waited++) poll(NULL, 0, 1);
  for (int waited = 0; delayed && waited < EXIT_WAIT_MS; waited++) poll(NULL, 0, 1);
  pthread_setcancelstate(cancel_state, NULL);
}

/* exit and quick_exit run the latest handler first, whichever thread calls them. */
static void give_way_in_exit(int status, void *unused) {
  (void)status, (void)unused;
  if (is_over || occupant == thread_id()) return;
  on_exit(give_way_in_exit, NULL); /* for a third thread */
  sct_shelter_give_way();
}

/* Why the report is to be given up at this tick, or NULL. */
static const char *reason_to_give_up(const ucontext_t *interrupted) {
  if (--shelter.ticks_left <= 0) return shelter.if_late;
  uintptr_t lock = shelter.is_sudden ? sct_signal_frame_awaited_lock(interrupted) : 0;
  shelter.ticks_at_lock = lock == shelter.awaited_lock ? shelter.ticks_at_lock + 1 : 1;
  shelter.awaited_lock = lock;
  return lock && shelter.ticks_at_lock >= TICKS_FOR_LOCK
             ? "the program ended while it held a lock that the report needs"
             : NULL;
}

static void on_signal(int signal, siginfo_t *info, void *context) {
  if (occupant == thread_id()) {
    bool is_deadline = signal == shelter.deadline_signal;
    if (is_deadline && info->si_code != SI_TIMER) return;
    shelter.failure = is_deadline ? reason_to_give_up(context)
                                  : "making it failed, as it can where a signal handler ends the "
                                    "program or its memory is damaged";
    if (shelter.failure) siglongjmp(shelter.way_out, 1);
    return;
  }
  /* Alone, the process would have ended before this thread came to crash. */
  sct_shelter_give_way();
  sigaction(signal, &shelter.programs_actions[signal], NULL);
  /* An instruction that faulted will fault again, but a signal that was sent must be sent again. */
  if (info->si_code <= 0) raise(signal);
}

/* Not if it is pending, as the program's signal would then pass for ours. */
static bool borrow(int signal) {
  struct sigaction ours = {.sa_sigaction = on_signal,
                           .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigset_t pending;
  sigpending(&pending);
  if (sigismember(&pending, signal) || sigaction(signal, &ours, &shelter.programs_actions[signal]))
    return false;
  sigaddset(&shelter.borrowed, signal);
  return true;
}

static bool has_default_action(int signal) {
  struct sigaction action;
  return sigaction(signal, NULL, &action) == 0 && action.sa_handler == SIG_DFL;
}

static void create_deadline(void) {
  enum { RESERVED = 3 }; /* Valgrind and QEMU keep the highest signals for themselves */
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMAX - RESERVED};
  event.sigev_notify_thread_id = occupant;
  for (; event.sigev_signo >= SIGRTMIN; event.sigev_signo--) {
    if (!has_default_action(event.sigev_signo) || !borrow(event.sigev_signo)) continue;
    if (timer_create(CLOCK_MONOTONIC, &event, &shelter.deadline) == 0)
      shelter.deadline_signal = event.sigev_signo;
    return;
  }
}

static void set_deadline(long milliseconds, const char *if_late) {
  struct timespec tick = {.tv_nsec = TICK_MS * 1000000L};
  /* Only a sudden end needs the ticks in between. */
  struct timespec whole = {milliseconds / 1000, milliseconds % 1000 * 1000000};
  struct itimerspec ticks = {.it_value = shelter.is_sudden ? tick : whole, .it_interval = tick};
  shelter.ticks_left = shelter.is_sudden ? milliseconds / TICK_MS : 1;
  shelter.if_late = if_late;
  if (shelter.deadline_signal) timer_settime(shelter.deadline, 0, &ticks, NULL);
}

static void try_report(void) {
  struct patience patience = shelter.handlers_stack ? patience_in_handler : usual_patience;
  set_deadline(patience.report, "it did not finish in time");
  if (shelter.handlers_stack && sct_signal_frame_stops_libc(shelter.handlers_stack)) {
    shelter.failure = "the program ended in a signal handler that had interrupted the C library";
    return;
  }
  /* No allocator tells whether the calling thread holds its lock, so this tries. */
  set_deadline(patience.heap, "the program ended in a signal handler that had interrupted malloc");
  void *volatile block = malloc(TRIAL_BYTES);
  free(block);
  set_deadline(patience.report, "it did not finish in time");
  on_exit(give_way_in_exit, NULL);
  at_quick_exit(sct_shelter_give_way);
  shelter.report();
}

/* The borrowed signals are blocked before and after. */
static void run_with_borrowed_signals(void) {
  for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) borrow(crashes[i]);
  create_deadline();
  if (!sigsetjmp(shelter.way_out, true)) {
    sigset_t before;
    pthread_sigmask(SIG_UNBLOCK, &shelter.borrowed, &before);
    try_report();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
  }
  if (shelter.deadline_signal) {
    timer_delete(shelter.deadline);
    /* This drops a tick that is pending, which the default action would take for a kill. */
    sigaction(shelter.deadline_signal, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
  }
  for (int signal = 1; signal < NSIG; signal++)
    if (sigismember(&shelter.borrowed, signal) == 1)
      sigaction(signal, &shelter.programs_actions[signal], NULL);
}

/* The caller may be on the thread's signal stack. The kernel would now take that for free, and put
 * the next handler's frame on top of the caller's. */
static void run_without_signal_stack(void) {
  stack_t programs;
  bool disabled = sct_kernel_sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &programs) == 0;
  run_with_borrowed_signals();
  if (disabled) sct_kernel_sigaltstack(&programs, NULL);
}

/* Not swapcontext, of which AddressSanitizer would warn on the program's stderr. The stack is not
 * freed, since the process is ending. */
static void run_on_own_stack(void) {
  char *area = mmap(NULL, STACK_BYTES + 2 * MARGIN_BYTES, PROT_NONE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (area == MAP_FAILED || mprotect(area + MARGIN_BYTES, STACK_BYTES, PROT_READ | PROT_WRITE)) {
    run_with_borrowed_signals();
    return;
  }
  getcontext(&shelter.inside);
  shelter.inside.uc_stack = (stack_t){.ss_sp = area + MARGIN_BYTES, .ss_size = STACK_BYTES};
  shelter.inside.uc_link = &shelter.outside;
  makecontext(&shelter.inside, run_without_signal_stack, 0);
  static volatile bool is_back;
  getcontext(&shelter.outside);
  if (is_back) return;
  is_back = true;
  setcontext(&shelter.inside);
}

const char *sct_shelter_run(void (*report)(void), bool is_sudden) {
  SCT_KEEP_ERRNO;
  pid_t nobody = 0;
  if (!atomic_compare_exchange_strong(&occupant, &nobody, thread_id())) {
    sct_shelter_give_way();
    return NULL;
  }
  alarms_hold();
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  shelter.report = report;
  shelter.is_sudden = is_sudden;
  shelter.handlers_stack = sct_maybe_in_signal_handler() ? __builtin_frame_address(0) : NULL;
  static sigset_t held, programs_mask;
  sigfillset(&held);
  for (size_t i = 0; i < sizeof interruptions / sizeof *interruptions; i++)
    if (has_default_action(interruptions[i])) sigdelset(&held, interruptions[i]);
  pthread_sigmask(SIG_BLOCK, &held, &programs_mask);
  /* A sample would find no spare stack. */
  sct_change_mask(SIG_BLOCK, SCT_SIGNAL_BIT(SCT_SAMPLE_SIGNAL));
  run_on_own_stack();
  is_over = true;
  alarms_release();
  pthread_sigmask(SIG_SETMASK, &programs_mask, NULL);
  pthread_setcancelstate(cancel_state, NULL);
  return shelter.failure;
}
