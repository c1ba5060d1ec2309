#include "session/snapshots/signal_calls.h"

#include "base/signal_stack.h"
#include "session/snapshots/imports.h"
#include "session/snapshots/signals.h"

static __typeof__(sigaction) replace_sigaction;
static __typeof__(signal) replace_signal, replace_iso_signal;
static __typeof__(sigaltstack) replace_sigaltstack;

enum { SIGACTION, SIGNAL, ISO_SIGNAL, SIGALTSTACK };

static struct sct_import imports[] = {
    [SIGACTION] = {.name = "sigaction", .replacement = (void *)replace_sigaction},
    [SIGNAL] = {.name = "signal", .replacement = (void *)replace_signal},
    /* What signal stands for in a file that is compiled as strict ISO C. */
    [ISO_SIGNAL] = {.name = "__sysv_signal", .replacement = (void *)replace_iso_signal},
    [SIGALTSTACK] = {.name = "sigaltstack", .replacement = (void *)replace_sigaltstack},
};

static void *original(int which) { return imports[which].original; }

static int replace_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  int result = ((__typeof__(sigaction) *)original(SIGACTION))(number, action, old);
  if (result == 0 && old) sct_signals_as_programs(number, old);
  if (result == 0 && action) sct_signals_changed(number);
  return result;
}

static sighandler_t set_handler(int which, int number, sighandler_t handler) {
  struct sigaction old = {.sa_handler = ((__typeof__(signal) *)original(which))(number, handler)};
  sct_signals_as_programs(number, &old);
  sct_signals_changed(number);
  return old.sa_handler;
}

static sighandler_t replace_signal(int number, sighandler_t handler) {
  return set_handler(SIGNAL, number, handler);
}

static sighandler_t replace_iso_signal(int number, sighandler_t handler) {
  return set_handler(ISO_SIGNAL, number, handler);
}

static int replace_sigaltstack(const stack_t *stack, stack_t *old) {
  int result = ((__typeof__(sigaltstack) *)original(SIGALTSTACK))(stack, old);
  if (result == 0 && old) sct_signal_stack_disown(old);
  return result;
}

void sct_signal_calls_redirect(void) { sct_redirect_imports(imports, SCT_LENGTH(imports)); }
