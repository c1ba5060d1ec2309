/* The calls that wait with a signal mask of their own. base/onstack.h must hear of that mask. */
#include "session/snapshots/signals.h"

#include "base/onstack.h"
#include "session/snapshots/imports.h"

#include <poll.h>
#include <sys/syscall.h>

/* `sigpause` stands for __xpg_sigpause in today's headers, and by its own name is BSD's. */
/* clang-format off */
#define EACH_CALL(X)                                                                               \
  X(sigsuspend) X(__sigsuspend) X(sigpause) X(__xpg_sigpause) X(__sigpause)                        \
  X(pselect) X(ppoll) X(__ppoll_chk) X(epoll_pwait) X(epoll_pwait2)
/* clang-format on */

SCT_DECLARE_IMPORTS(EACH_CALL);

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define TAKES_MASK(name, parameters, arguments)                                                    \
  static int replace_##name parameters {                                                           \
    SCT_WAIT_WITH(mask);                                                                           \
    return SCT_ORIGINAL(name) arguments;                                                           \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
TAKES_MASK(sigsuspend, (const sigset_t *mask), (mask))
TAKES_MASK(pselect, (int count, void *in, void *out, void *failing, void *timeout, void *mask),
           (count, in, out, failing, timeout, mask))
TAKES_MASK(ppoll, (void *files, nfds_t count, void *timeout, void *mask),
           (files, count, timeout, mask))
TAKES_MASK(__ppoll_chk, (void *files, nfds_t count, void *timeout, void *mask, size_t room),
           (files, count, timeout, mask, room))
TAKES_MASK(epoll_pwait, (int set, void *events, int count, int timeout, void *mask),
           (set, events, count, timeout, mask))
TAKES_MASK(epoll_pwait2, (int set, void *events, int count, void *timeout, void *mask),
           (set, events, count, timeout, mask))
/* clang-format on */

static int replace___sigsuspend(const sigset_t *mask) { return replace_sigsuspend(mask); }

static int replace_sigpause(int first_signals) {
  uint64_t mask = (unsigned)first_signals;
  SCT_WAIT_WITH(&mask);
  return SCT_ORIGINAL(sigpause)(first_signals);
}

static int replace___xpg_sigpause(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  sigdelset(&mask, signal);
  SCT_WAIT_WITH(&mask);
  return SCT_ORIGINAL(__xpg_sigpause)(signal);
}

static int replace___sigpause(int value, int is_signal) {
  return is_signal ? replace___xpg_sigpause(value) : replace_sigpause(value);
}

SCT_DEFINE_IMPORTS(EACH_CALL);

void sct_masked_waits_redirect(void) { sct_redirect_for_good(imports, IMPORTS); }

/* Calls that have run out of arguments take a struct, which starts with the mask's address. */
static const void *mask_in(const void *const *more) { return more ? *more : NULL; }

static const void *mask_of_ring(uintptr_t flags, const void *argument) {
  enum { WAITS = 1, TAKES_STRUCT = 8, TAKES_OFFSET = 64 };
  if (!(flags & WAITS) || flags & TAKES_OFFSET) return NULL;
  return flags & TAKES_STRUCT ? mask_in(argument) : argument;
}

const void *sct_mask_of_system_call(long number, void *const arguments[6]) {
  /* Older headers lack these, which have one number on all processors. */
  enum { IO_URING_ENTER = 426, EPOLL_PWAIT2 = 441 };
  switch (number) {
  case SYS_rt_sigsuspend:
    return arguments[0];
  case SYS_ppoll:
    return arguments[3];
  case SYS_epoll_pwait:
  case EPOLL_PWAIT2:
    return arguments[4];
  case SYS_io_pgetevents:
  case SYS_pselect6:
    return mask_in(arguments[5]);
  case IO_URING_ENTER:
    return mask_of_ring((uintptr_t)arguments[3], arguments[4]);
  default:
    return NULL;
  }
}
