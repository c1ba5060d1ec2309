#include "session/snapshots/signal_calls.h"

#include "base/memory.h"
#include "base/onstack.h"
#include "base/signal_stack.h"
#include "base/symbols.h"
#include "session/snapshots/definitions.h"
#include "session/snapshots/signals.h"
#include "sources/code.h"

#include <poll.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <unistd.h>

/* `signal` stands for __sysv_signal in a file that is compiled as strict ISO C. */
#define EACH_KIND_OF_SIGNAL(X) X(signal) X(__sysv_signal) X(sysv_signal) X(bsd_signal) X(sigset)
/* clang-format off */
#define EACH_CALL(X)                                                                               \
  EACH_KIND_OF_SIGNAL(X) X(sigaction) X(sigaltstack) X(syscall) X(__longjmp_chk)                   \
  X(sigsuspend) X(pselect) X(ppoll) X(epoll_pwait)
/* clang-format on */

#define NUMBER(name) CALL_##name,
enum { EACH_CALL(NUMBER) CALLS };
static struct sct_import imports[CALLS];

#define ORIGINAL(name) ((__typeof__(replace_##name) *)(void *)imports[CALL_##name].original)

/* Go asks the kernel itself for a thread's alternate stack, and its own stacks are too small for a
 * handler. It always handles SIGSEGV. */
static void look_for_go(int number, const struct sigaction *action) {
  const int gos_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  if (number == SIGSEGV && (action->sa_flags & gos_flags) == gos_flags &&
      sct_object_defines(sct_object_at((void *)action->sa_sigaction), "_cgo_topofstack"))
    sct_onstack_lend_spare();
}

static int replace_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (action) look_for_go(number, action);
  int result = sct_onstack_sigaction(ORIGINAL(sigaction), number, action, old);
  if (result == 0 && old) sct_signals_as_programs(number, old);
  if (result == 0 && action) sct_signals_changed(number);
  return result;
}

static sighandler_t after_setting(int number, sighandler_t displaced) {
  struct sigaction old = {.sa_handler = displaced};
  sct_onstack_hide(number, &old);
  sct_signals_as_programs(number, &old);
  sct_onstack_adopt(ORIGINAL(sigaction), number);
  sct_signals_changed(number);
  return old.sa_handler;
}

#define REPLACE_SIGNAL(name)                                                                       \
  static sighandler_t replace_##name(int number, sighandler_t handler) {                           \
    return after_setting(number, ORIGINAL(name)(number, handler));                                 \
  }
EACH_KIND_OF_SIGNAL(REPLACE_SIGNAL)

static int replace_sigaltstack(const stack_t *stack, stack_t *old) {
  return sct_signal_stack_exchange(ORIGINAL(sigaltstack), stack, old);
}

/* Code that sets its stack in this way may install its handlers in this way too, unseen. So the
 * kernel must have that stack. A call has up to six arguments, and to read more does no harm. */
__attribute__((no_sanitize_address)) static long replace_syscall(long number, ...) {
  va_list list;
  va_start(list, number);
  void *first = va_arg(list, void *), *second = va_arg(list, void *);
  long rest[4];
  for (size_t i = 0; i < SCT_LENGTH(rest); i++) rest[i] = va_arg(list, long);
  va_end(list);
  if (number == SYS_sigaltstack) {
    if (first) sct_signal_stack_give_up();
    return replace_sigaltstack(first, second);
  }
  return ORIGINAL(syscall)(number, first, second, rest[0], rest[1], rest[2], rest[3]);
}

/* With _FORTIFY_SOURCE, longjmp aborts on a jump to a lower address, unless the kernel says that it
 * leaves the alternate stack. siglongjmp is the same without that check. */
extern void unchecked_longjmp(sigjmp_buf target, int value) __asm__("siglongjmp");

static void replace___longjmp_chk(sigjmp_buf target, int value) {
  if (sct_is_on_programs_signal_stack()) unchecked_longjmp(target, value);
  ORIGINAL(__longjmp_chk)(target, value);
}

static int replace_sigsuspend(const sigset_t *mask) {
  sct_onstack_note_wait(mask);
  return ORIGINAL(sigsuspend)(mask);
}

static int replace_pselect(int count, fd_set *reading, fd_set *writing, fd_set *failing,
                           const struct timespec *timeout, const sigset_t *mask) {
  sct_onstack_note_wait(mask);
  return ORIGINAL(pselect)(count, reading, writing, failing, timeout, mask);
}

static int replace_ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                         const sigset_t *mask) {
  sct_onstack_note_wait(mask);
  return ORIGINAL(ppoll)(files, count, timeout, mask);
}

static int replace_epoll_pwait(int set, struct epoll_event *events, int count, int timeout,
                               const sigset_t *mask) {
  sct_onstack_note_wait(mask);
  return ORIGINAL(epoll_pwait)(set, events, count, timeout, mask);
}

#define IMPORT(call) {.name = #call, .replacement = (void *)replace_##call},
static struct sct_import imports[CALLS] = {EACH_CALL(IMPORT)};

static bool is_in_library(const void *code) {
  const char *path = sct_object_at(code).path;
  return path && *path;
}

/* Not if the executable has its own way to these calls, as with Clang's sanitizers. ThreadSanitizer
 * calls handlers from one of its own, and Valgrind takes the moving of a frame for an error. */
static bool can_keep_stacks_apart(void) {
  return is_in_library((void *)ORIGINAL(sigaction)) &&
         is_in_library((void *)ORIGINAL(sigaltstack)) &&
         !sct_object_defines(sct_object_at((void *)ORIGINAL(sigaction)), "__tsan_init") &&
         !sct_has_loaded("vgpreload_core");
}

void sct_signal_calls_redirect(void) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&done)) return;
  sct_redirect_for_good(imports, CALLS);
  if (!ORIGINAL(sigaction)) return;
  sct_signals_use(ORIGINAL(sigaction));
  if (!can_keep_stacks_apart()) return;
  sct_signal_stacks_enable();
  struct sigaction on_fault;
  if (ORIGINAL(sigaction)(SIGSEGV, NULL, &on_fault) == 0) look_for_go(SIGSEGV, &on_fault);
  for (int number = 1; number < NSIG; number++) sct_onstack_adopt(ORIGINAL(sigaction), number);
}
