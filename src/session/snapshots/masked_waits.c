/* The calls that wait with a signal mask of their own. base/onstack.h must hear of that mask. */
#include "session/snapshots/signals.h"

#include "base/onstack.h"
#include "session/snapshots/imports.h"

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>

/* `sigpause` stands for __xpg_sigpause in today's headers, and by its own name is BSD's. */
/* clang-format off */
#define EACH_CALL(X)                                                                               \
  X(sigsuspend) X(__sigsuspend) X(sigpause) X(__xpg_sigpause) X(__sigpause)                        \
  X(pselect) X(ppoll) X(__ppoll_chk) X(epoll_pwait) X(epoll_pwait2)
/* clang-format on */

#define NUMBER(name) CALL_##name,
enum { EACH_CALL(NUMBER) CALLS };
static struct sct_import imports[CALLS];

#define ORIGINAL(name) ((__typeof__(replace_##name) *)(void *)imports[CALL_##name].original)

static int replace_sigsuspend(const sigset_t *mask) {
  SCT_WAIT_WITH(mask);
  return ORIGINAL(sigsuspend)(mask);
}

static int replace___sigsuspend(const sigset_t *mask) { return replace_sigsuspend(mask); }

static int replace_sigpause(int first_signals) {
  uint64_t mask = (unsigned)first_signals;
  SCT_WAIT_WITH(&mask);
  return ORIGINAL(sigpause)(first_signals);
}

static int replace___xpg_sigpause(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  sigdelset(&mask, signal);
  SCT_WAIT_WITH(&mask);
  return ORIGINAL(__xpg_sigpause)(signal);
}

static int replace___sigpause(int value, int is_signal) {
  return is_signal ? replace___xpg_sigpause(value) : replace_sigpause(value);
}

static int replace_pselect(int count, fd_set *reading, fd_set *writing, fd_set *failing,
                           const struct timespec *timeout, const sigset_t *mask) {
  SCT_WAIT_WITH(mask);
  return ORIGINAL(pselect)(count, reading, writing, failing, timeout, mask);
}

static int replace_ppoll(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                         const sigset_t *mask) {
  SCT_WAIT_WITH(mask);
  return ORIGINAL(ppoll)(files, count, timeout, mask);
}

static int replace___ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *timeout,
                               const sigset_t *mask, size_t room) {
  SCT_WAIT_WITH(mask);
  return ORIGINAL(__ppoll_chk)(files, count, timeout, mask, room);
}

static int replace_epoll_pwait(int set, struct epoll_event *events, int count, int timeout,
                               const sigset_t *mask) {
  SCT_WAIT_WITH(mask);
  return ORIGINAL(epoll_pwait)(set, events, count, timeout, mask);
}

static int replace_epoll_pwait2(int set, struct epoll_event *events, int count,
                                const struct timespec *timeout, const sigset_t *mask) {
  SCT_WAIT_WITH(mask);
  return ORIGINAL(epoll_pwait2)(set, events, count, timeout, mask);
}

#define IMPORT(call) {.name = #call, .replacement = (void *)replace_##call},
static struct sct_import imports[CALLS] = {EACH_CALL(IMPORT)};

void sct_masked_waits_redirect(void) { sct_redirect_for_good(imports, CALLS); }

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
