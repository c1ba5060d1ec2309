#include "config.h"

#include "sources/cpu_timer.h"

#include "base/map.h"
#include "base/onstack.h"
#include "base/private_descriptors.h"
#include "base/signal_frame.h"
#include "base/thread_id.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { HAS_RESTORER = 0x04000000, PERIOD = SCT_SAMPLING_PERIOD_NS };

/* The kernel's name for the calling thread's CPU time as counted by the ticks that found it
 * running. */
enum { TICKED_CLOCK = -4 };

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
#define RESTORER sct_return_from_signal
enum { SUPPORTED = true, SAFE_KERNEL = 510, FLAGS = HAS_RESTORER };
/* Here a handler needs code to return to. Unwinders know it by these very instructions, provided
 * that the byte before belongs to no function. */
void sct_return_from_signal(void) __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n nop\n"
        ".globl sct_return_from_signal\n .hidden sct_return_from_signal\n"
        "sct_return_from_signal: movq $15, %rax\n syscall\n .popsection");
#elif defined __GLIBC__ && defined __aarch64__ && !defined HANDLER_IS_INSTRUMENTED
#define RESTORER NULL
enum { SUPPORTED = true, SAFE_KERNEL = 516, FLAGS = 0 };
#else
#define RESTORER NULL
enum { SUPPORTED = false, SAFE_KERNEL = INT_MAX, FLAGS = 0 };
#endif

static struct sct_kernel_action displaced;
static bool installed;
static atomic_bool has_safe_kernel;
static _Atomic(sct_cpu_timer_visit *) visitor;
static atomic_int visits_in_progress, timers;
static _Thread_local struct sct_cpu_timer *own_timer SCT_TLS_MODEL;

/* glibc's function refuses this signal. */
static bool change_action(const struct sct_kernel_action *action, struct sct_kernel_action *old) {
  return syscall(SYS_rt_sigaction, SCT_SAMPLE_SIGNAL, action, old, sizeof old->mask) == 0;
}

static bool has_handler(const struct sct_kernel_action *action) {
  return action->flags & SA_SIGINFO;
}

/* To glibc, or to another copy of libsct. A cancelled thread does not come back. */
static void pass_on(int signal, siginfo_t *info, ucontext_t *context) {
  if (!has_handler(&displaced)) return;
  sct_change_mask(SIG_SETMASK,
                  *(uint64_t *)&context->uc_sigmask | displaced.mask | SCT_SIGNAL_BIT(signal));
  displaced.handler(signal, info, context);
}

static int64_t time_on(clockid_t clock) {
  struct timespec time = {0};
  syscall(SYS_clock_gettime, clock, &time);
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

/* The kernel looks at a POSIX timer only at a tick. On a shared core a thread can run between the
 * ticks for long, as when it polls, and the next sample then comes with all that time. So a sample
 * stands for no more than the ticks have seen. */
static struct sct_sample weigh_tick(struct sct_cpu_timer *timer, unsigned overrun) {
  int64_t seen = overrun ? (time_on(TICKED_CLOCK) - timer->counted_until) / PERIOD : 0;
  unsigned unseen = seen <= 0 ? overrun : seen < overrun ? overrun - (unsigned)seen : 0;
  struct sct_sample sample = {.periods = 1 + overrun - unseen, .unseen = unseen, .by_tick = true};
  timer->counted_until += (int64_t)sample.periods * PERIOD;
  return sample;
}

/* The task clock is silent in the kernel. */
static struct sct_sample weigh_task_clock(struct sct_cpu_timer *timer) {
  int64_t periods = (time_on(CLOCK_THREAD_CPUTIME_ID) - timer->counted_until) / PERIOD;
  if (periods < 1) periods = 1;
  timer->counted_until += periods * PERIOD;
  return (struct sct_sample){.periods = 1, .unseen = (unsigned)periods - 1};
}

/* No call in here can fail, so errno stays. The kernel restores the floating-point state. */
static void on_signal(int signal, siginfo_t *info, void *context) {
  struct sct_cpu_timer *timer = own_timer;
  bool is_tick = info->si_code == SI_TIMER && info->si_value.sival_ptr == &displaced;
  if (!is_tick && !(info->si_code == POLL_IN && timer && timer->task_clock)) {
    pass_on(signal, info, context);
    return;
  }
  visits_in_progress++;
  sct_cpu_timer_visit *visit = visitor;
  if (visit && timer) {
    struct sct_sample sample =
        is_tick ? weigh_tick(timer, (unsigned)info->si_overrun) : weigh_task_clock(timer);
    sample.context = sct_onstack_sampled_context(context);
    sample.address = sct_interrupted_code(sample.context);
    visit(sample);
  }
  visits_in_progress--;
}

/* With all signals blocked, so that no handler of the program's can jump out of ours. */
static bool install(const struct sct_kernel_action *present) {
  struct sct_kernel_action ours = {on_signal, SA_SIGINFO | SA_RESTART | SA_ONSTACK | FLAGS,
                                   RESTORER, UINT64_MAX};
  displaced = *present;
  return change_action(&ours, NULL);
}

static bool posix_timers_are_harmless(void) {
  struct utsname system;
  if (uname(&system) != 0) return false;
  char *rest;
  long major = strtol(system.release, &rest, 10), minor = *rest ? strtol(rest + 1, NULL, 10) : 0;
  return 100 * major + minor >= SAFE_KERNEL;
}

bool sct_cpu_timers_open(sct_cpu_timer_visit *visit) {
  struct sct_kernel_action present;
  if (!installed) installed = SUPPORTED && change_action(NULL, &present) && install(&present);
  has_safe_kernel = posix_timers_are_harmless();
  visitor = visit;
  return installed;
}

void sct_cpu_timers_recover(void) {
  struct sct_kernel_action present;
  /* One that blocks signals is ours, or that of another copy of libsct, which passes ours on. */
  if (visitor && installed && change_action(NULL, &present) && !present.mask) install(&present);
}

void sct_cpu_timers_close(void) {
  visitor = NULL;
  while (visits_in_progress) sched_yield();
  /* Never back to the default action, by which a signal that is on its way would kill. */
  struct sct_kernel_action present;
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

/* Threads take their first sample at times that are spread evenly over a period, so that together
 * even the shortest get their share. The first thread's comes after half a period. */
static long first_expiry(void) {
  static _Atomic uint32_t started;
  const uint32_t half = UINT32_C(1) << 31, golden_ratio = SCT_GOLDEN_RATIO >> 32;
  uint32_t turn = started++;
  if (!turn) return PERIOD / 2;
  long due = (long)((uint64_t)(uint32_t)(half + turn * golden_ratio) * PERIOD >> 32);
  /* A signal waits for the next tick, which takes half a tick on average. One that is due within a
   * tick comes with the thread's first, however early that is. */
  struct timespec tick = {0};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return due <= tick.tv_nsec ? 1 : due - tick.tv_nsec / 2;
}

static bool start_posix_timer(struct sct_cpu_timer *timer) {
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                           .sigev_signo = SCT_SAMPLE_SIGNAL,
                           .sigev_value.sival_ptr = &displaced};
#ifdef __GLIBC__
  event._sigev_un._tid = sct_thread_id();
#endif
  int id;
  if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &id) != 0) return false;
  timer->counted_until = time_on(TICKED_CLOCK);
  timer->posix_id = 1 + id;
  struct itimerspec times = {.it_interval.tv_nsec = PERIOD, .it_value.tv_nsec = first_expiry()};
  syscall(SYS_timer_settime, id, 0, &times, NULL);
  return true;
}

struct task_clock_request {
  struct f_owner_ex thread;
  long page; /* -1 if it has failed */
};

/* The mapping of the event's first page keeps it alive once the descriptor is closed. */
static void open_task_clock(void *argument) {
  struct task_clock_request *request = argument;
  /* Not quite a round period, which work that is paced by the clock would keep step with. */
  struct perf_event_attr event = {.type = PERF_TYPE_SOFTWARE,
                                  .size = PERF_ATTR_SIZE_VER0,
                                  .config = PERF_COUNT_SW_TASK_CLOCK,
                                  .sample_period = PERIOD + PERIOD / 389,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1};
  long file =
      syscall(SYS_perf_event_open, &event, request->thread.pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (file < 0) return;
  if (syscall(SYS_fcntl, file, F_SETOWN_EX, &request->thread) == 0 &&
      syscall(SYS_fcntl, file, F_SETSIG, SCT_SAMPLE_SIGNAL) == 0 &&
      syscall(SYS_fcntl, file, F_SETFL, O_ASYNC) == 0)
    request->page = syscall(SYS_mmap, 0L, (size_t)getpagesize(), PROT_READ, MAP_SHARED, file, 0L);
  syscall(SYS_close, file);
}

/* perf_event_open's task clock sends the signal with the code POLL_IN. It fires only while the
 * thread runs the program's own code, so it interrupts no system call on any kernel. It holds no
 * descriptor, and no child inherits it. */
static bool start_task_clock(struct sct_cpu_timer *timer) {
  timer->counted_until = time_on(CLOCK_THREAD_CPUTIME_ID);
  struct task_clock_request request = {{F_OWNER_TID, sct_thread_id()}, -1};
  sct_with_private_descriptors(open_task_clock, &request);
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): a system call gives an address as a number. */
  timer->task_clock = request.page == -1 ? NULL : (void *)request.page;
  return timer->task_clock;
}

enum sct_cpu_timer_outcome sct_cpu_timer_start(struct sct_cpu_timer *timer, bool even_if_harmful) {
  if (!may_take_another()) return SCT_TIMER_NO_PENDING_SIGNALS;
  own_timer = timer;
  if (has_safe_kernel || !start_task_clock(timer)) {
    if (!has_safe_kernel && !even_if_harmful) return SCT_TIMER_ONLY_HARMFUL;
    if (!start_posix_timer(timer))
      return errno == EAGAIN ? SCT_TIMER_NO_PENDING_SIGNALS : SCT_TIMER_REFUSED;
  }
  timers++;
  return SCT_TIMER_RUNS;
}

bool sct_cpu_timer_runs(const struct sct_cpu_timer *timer) {
  return timer->posix_id || timer->task_clock;
}

void sct_cpu_timer_stop(struct sct_cpu_timer *timer) {
  int id = atomic_exchange(&timer->posix_id, 0);
  void *task_clock = atomic_exchange(&timer->task_clock, NULL);
  if (id) syscall(SYS_timer_delete, id - 1);
  /* Not by munmap, which UCX and others take over with code that locks. */
  if (task_clock) syscall(SYS_munmap, task_clock, (size_t)getpagesize());
  if (id || task_clock) timers--;
}
