/* Keeps libsct's signal handlers and their stacks out of the program's sight. Python, Open MPI and
 * others ask for a signal's action, and install their own handler only if it is the default. */

#include "base/memory.h"
#include "base/onstack.h"
#include "base/signal_frame.h"
#include "base/signal_stack.h"
#include "base/symbols.h"
#include "session/snapshots/imports.h"
#include "session/snapshots/signals.h"
#include "sources/code.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* `signal` stands for __sysv_signal in a file that is compiled as strict ISO C. */
/* clang-format off */
#define EACH_KIND_OF_SIGNAL(X)                                                                     \
  X(signal) X(__sysv_signal) X(sysv_signal) X(bsd_signal) X(ssignal) X(sigset)
#define EACH_CALL(X)                                                                               \
  EACH_KIND_OF_SIGNAL(X) X(sigaction) X(__sigaction) X(sigaltstack) X(syscall) X(__longjmp_chk)
/* clang-format on */

SCT_DECLARE_IMPORTS(EACH_CALL);

/* By the mark that Go's linker leaves in the data. Its symbols may be hidden or stripped. */
static bool holds_go(struct sct_object object) {
  return sct_object_has_in_data(object, "\xff Go buildinf:");
}

/* Go asks the kernel itself for a thread's alternate stack, and its own stacks are too small for a
 * handler. It always handles SIGSEGV, with all signals blocked. */
static void look_for_go(int number, const struct sigaction *action) {
  const int gos_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  if (number == SIGSEGV && (action->sa_flags & gos_flags) == gos_flags &&
      sigismember(&action->sa_mask, SIGURG) && !sct_signal_stacks_are_lent() &&
      holds_go(sct_object_at((void *)action->sa_sigaction)))
    sct_signal_stacks_lend();
}

static int replace_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (action) look_for_go(number, action);
  int result = sct_onstack_sigaction(SCT_ORIGINAL(sigaction), number, action, old);
  if (result == 0 && old) sct_signals_hide_our_handler(number, old);
  if (result == 0 && action) sct_signals_changed(number);
  return result;
}

static int replace___sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  return replace_sigaction(number, action, old);
}

/* The two halves of replace_sigaction, for a call that has reached the kernel in another way. */
static void hide_our_handlers(int number, struct sigaction *old) {
  sct_onstack_hide(number, old);
  sct_signals_hide_our_handler(number, old);
}

static void follow_change(int number) {
  sct_onstack_adopt(SCT_ORIGINAL(sigaction), number);
  sct_signals_changed(number);
}

static sighandler_t after_setting(int number, sighandler_t displaced) {
  struct sigaction old = {.sa_handler = displaced};
  hide_our_handlers(number, &old);
  follow_change(number);
  return old.sa_handler;
}

/* Out of line, as all other system calls would need its room on a stack that may be small. */
__attribute__((noinline)) static void after_system_call(int number, bool has_set,
                                                        struct sct_kernel_action *old) {
  if (old) {
    struct sigaction shown = {.sa_sigaction = old->handler, .sa_flags = (int)old->flags};
    memcpy(&shown.sa_mask, &old->mask, sizeof old->mask);
    hide_our_handlers(number, &shown);
    old->handler = shown.sa_sigaction;
    if (shown.sa_flags != (int)old->flags) old->flags = (unsigned long)shown.sa_flags;
    memcpy(&old->mask, &shown.sa_mask, sizeof old->mask);
  }
  if (has_set) follow_change(number);
}

#define REPLACE_SIGNAL(name)                                                                       \
  static sighandler_t replace_##name(int number, sighandler_t handler) {                           \
    return after_setting(number, SCT_ORIGINAL(name)(number, handler));                             \
  }
EACH_KIND_OF_SIGNAL(REPLACE_SIGNAL)

static int replace_sigaltstack(const stack_t *stack, stack_t *old) {
  return sct_signal_stack_exchange(SCT_ORIGINAL(sigaltstack), stack, old);
}

static long replace_syscall(long number, ...);

static long call_kernel(long number, void *const arguments[6]) {
  return SCT_ORIGINAL(syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3],
                               arguments[4], arguments[5]);
}

/* Code that sets its stack in this way may install its handlers in this way too, unseen. So the
 * kernel must have that stack. A call has up to six arguments, and to read more does no harm. */
__attribute__((no_sanitize_address)) static long replace_syscall(long number, ...) {
  va_list list;
  va_start(list, number);
  void *arguments[6];
  for (size_t i = 0; i < SCT_LENGTH(arguments); i++) arguments[i] = va_arg(list, void *);
  va_end(list);
  if (number == SYS_sigaltstack) {
    if (arguments[0]) sct_signal_stack_give_up();
    return replace_sigaltstack(arguments[0], arguments[1]);
  }
  const void *mask = sct_mask_of_system_call(number, arguments);
  if (mask) {
    SCT_WAIT_WITH(mask);
    return call_kernel(number, arguments);
  }
  if (number != SYS_rt_sigaction || !SCT_KNOWS_SIGNAL_FRAMES) return call_kernel(number, arguments);
  long result = call_kernel(number, arguments);
  if (result == 0) after_system_call((int)(intptr_t)arguments[0], arguments[1], arguments[2]);
  return result;
}

/* With _FORTIFY_SOURCE, longjmp aborts on a jump to a lower address, unless the kernel says that it
 * leaves the alternate stack. siglongjmp is the same without that check. */
extern void unchecked_longjmp(sigjmp_buf target, int value) __asm__("siglongjmp");

static void replace___longjmp_chk(sigjmp_buf target, int value) {
  if (sct_is_on_programs_signal_stack()) unchecked_longjmp(target, value);
  SCT_ORIGINAL(__longjmp_chk)(target, value);
}

SCT_DEFINE_IMPORTS(EACH_CALL);

static bool is_in_library(const void *code) {
  const char *path = sct_object_at(code).path;
  return path && *path;
}

/* Not if the executable has its own way to these calls, as with Clang's sanitizers. ThreadSanitizer
 * calls handlers from one of its own, and Valgrind takes the moving of a frame for an error. */
static bool can_keep_stacks_apart(void) {
  return is_in_library((void *)SCT_ORIGINAL(sigaction)) &&
         is_in_library((void *)SCT_ORIGINAL(sigaltstack)) &&
         !sct_object_defines(sct_object_at((void *)SCT_ORIGINAL(sigaction)), "__tsan_init") &&
         !sct_has_loaded("vgpreload_core");
}

void sct_signal_calls_redirect(void) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&done)) return;
  sct_redirect_for_good(imports, IMPORTS);
  if (!SCT_ORIGINAL(sigaction)) return;
  sct_signals_use(SCT_ORIGINAL(sigaction));
  if (!can_keep_stacks_apart()) return;
  sct_masked_waits_redirect();
  sct_signal_stacks_enable();
  struct sigaction on_fault;
  if (SCT_ORIGINAL(sigaction)(SIGSEGV, NULL, &on_fault) == 0) look_for_go(SIGSEGV, &on_fault);
  for (int number = 1; number < NSIG; number++) sct_onstack_adopt(SCT_ORIGINAL(sigaction), number);
}
