#include "sources/cpu_timer.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { CANCEL_SIGNAL = 32, HAS_RESTORER = 0x04000000 };

/* ThreadSanitizer cannot defer a handler that is installed without its knowledge. If it instruments
 * this one, the handler waits forever for a lock that the interrupted thread holds. */
#if defined __SANITIZE_THREAD__
#define HANDLER_IS_INSTRUMENTED
#elif defined __has_feature
#if __has_feature(thread_sanitizer)
#define HANDLER_IS_INSTRUMENTED
#endif
#endif

/* SAFE_KERNEL is the first with POSIX_CPU_TIMERS_TASK_WORK, as 100 * major + minor. It sends the
 * signal as the thread returns to the program, and so never in the middle of a system call. */
#if defined __GLIBC__ && defined __x86_64__ && !defined HANDLER_IS_INSTRUMENTED
#define ADDRESS_IN(context) (context)->uc_mcontext.gregs[REG_RIP]
#define RESTORER sct_return_from_signal
enum { SUPPORTED = true, SAFE_KERNEL = 510, FLAGS = HAS_RESTORER };
/* Here a handler needs code to return to. Unwinders know it by these very instructions, provided
 * that the byte before belongs to no function. */
void sct_return_from_signal(void) __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n nop\n"
        ".globl sct_return_from_signal\n .hidden sct_return_from_signal\n"
        "sct_return_from_signal: movq $15, %rax\n syscall\n .popsection");
#elif defined __GLIBC__ && defined __aarch64__ && !defined HANDLER_IS_INSTRUMENTED
#define ADDRESS_IN(context) (context)->uc_mcontext.pc
#define RESTORER NULL
enum { SUPPORTED = true, SAFE_KERNEL = 516, FLAGS = 0 };
#else
#define ADDRESS_IN(context) ((void)(context), 0)
#define RESTORER NULL
enum { SUPPORTED = false, SAFE_KERNEL = INT_MAX, FLAGS = 0 };
#endif

/* The kernel's struct sigaction, as glibc's function refuses this signal. */
struct action {
  void (*handler)(int signal, siginfo_t *info, void *context);
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

static struct action displaced;
static bool installed;
static _Atomic(sct_cpu_timer_visit *) visitor;
static atomic_int visits_in_progress, timers;

static bool change_action(const struct action *action, struct action *old) {
  return syscall(SYS_rt_sigaction, CANCEL_SIGNAL, action, old, sizeof old->mask) == 0;
}

static bool has_handler(const struct action *action) { return action->flags & SA_SIGINFO; }

/* To glibc, or to another copy of libsct. A cancelled thread does not come back. */
static void pass_on(int signal, siginfo_t *info, ucontext_t *context) {
  if (!has_handler(&displaced)) return;
  uint64_t mask = *(uint64_t *)&context->uc_sigmask | displaced.mask | 1ULL << (signal - 1);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
  displaced.handler(signal, info, context);
}

/* A visit calls no library, so errno stays. The kernel restores the floating-point state. */
static void on_signal(int signal, siginfo_t *info, void *context) {
  if (info->si_code != SI_TIMER || info->si_value.sival_ptr != &displaced) {
    pass_on(signal, info, context);
    return;
  }
  visits_in_progress++;
  sct_cpu_timer_visit *visit = visitor;
  if (visit) visit((uintptr_t)ADDRESS_IN((ucontext_t *)context), 1 + (unsigned)info->si_overrun);
  visits_in_progress--;
}

/* With all signals blocked, so that no handler of the program's can jump out of ours. */
static bool install(const struct action *present) {
  struct action ours = {on_signal, SA_SIGINFO | SA_RESTART | SA_ONSTACK | FLAGS, RESTORER,
                        UINT64_MAX};
  displaced = *present;
  return change_action(&ours, NULL);
}

bool sct_cpu_timers_are_harmless(void) {
  struct utsname system;
  if (!SUPPORTED || uname(&system) != 0) return false;
  char *rest;
  long major = strtol(system.release, &rest, 10), minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
  return 100 * major + minor >= SAFE_KERNEL;
}

bool sct_cpu_timers_open(sct_cpu_timer_visit *visit) {
  struct action present;
  if (!installed) installed = SUPPORTED && change_action(NULL, &present) && install(&present);
  visitor = visit;
  return installed;
}

bool sct_cpu_timers_recover(void) {
  struct action present;
  /* One that blocks signals is ours, or that of another copy of libsct, which passes ours on. */
  return visitor && installed && change_action(NULL, &present) && !present.mask &&
         install(&present);
}

void sct_cpu_timers_close(void) {
  visitor = NULL;
  while (visits_in_progress) sched_yield();
  /* Never back to the default action, by which a signal that is on its way would kill. */
  struct action present;
  if (installed && has_handler(&displaced) && change_action(NULL, &present) &&
      present.handler == on_signal)
    installed = !change_action(&displaced, NULL);
}

void sct_cpu_timers_forked(void) { visits_in_progress = timers = 0; }

/* Each timer holds one of the signals that a user may have queued. Most are left to the program. */
static bool may_take_another(void) {
  struct rlimit limit;
  return getrlimit(RLIMIT_SIGPENDING, &limit) != 0 || (rlim_t)timers < limit.rlim_cur / 16;
}

bool sct_cpu_timer_create(int *timer, long period_ns) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = CANCEL_SIGNAL,
                           .sigev_value.sival_ptr = &displaced};
#ifdef __GLIBC__
  event._sigev_un._tid = (pid_t)syscall(SYS_gettid);
#endif
  errno = EAGAIN;
  if (!may_take_another() || syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, timer) != 0)
    return false;
  timers++;
  /* Half a period first, so that a thread's time is rounded to the nearest, and not down. */
  struct itimerspec times = {.it_interval.tv_nsec = period_ns, .it_value.tv_nsec = period_ns / 2};
  syscall(SYS_timer_settime, *timer, 0, &times, NULL);
  return true;
}

void sct_cpu_timer_delete(int timer) {
  syscall(SYS_timer_delete, timer);
  timers--;
}
