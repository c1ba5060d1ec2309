/* Code that signal_calls.c does not reach gets our handler back as the old one, and may call it or
 * restore it at any time. So there are several handlers, the links, and each stands for one action
 * for good. A single one would lead back to the program's handler when that passes a signal on. */
#include "session/snapshots/signals.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "base/lock.h"
#include "base/onstack.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LINKS = 16, NO_LINK = -1 };

static struct chain {
  int signal;
  enum sct_occasion occasion;
  bool crash;
  /* Which actions a link goes ahead of. Some runtimes handle faults by the thousand and go on, so
   * once a handler has had the signal of a crash, only dying of it saves another snapshot. */
  _Atomic enum { ANY_ACTION, DEFAULT_ACTION, NO_ACTION } precedes;
  atomic_int used;
  int last_installed;
  struct sigaction behind[LINKS];
} chains[] = {
    {.signal = SIGTERM, .occasion = SCT_ON_SIGTERM},
    {.signal = SIGINT, .occasion = SCT_ON_SIGINT},
    {.signal = SIGXCPU, .occasion = SCT_ON_SIGXCPU},
    {.signal = SIGABRT, .occasion = SCT_ON_SIGABRT, .crash = true},
    {.signal = SIGSEGV, .occasion = SCT_ON_SIGSEGV, .crash = true},
    {.signal = SIGBUS, .occasion = SCT_ON_SIGBUS, .crash = true},
    {.signal = SIGFPE, .occasion = SCT_ON_SIGFPE, .crash = true},
    {.signal = SIGILL, .occasion = SCT_ON_SIGILL, .crash = true},
};

static void (*_Atomic preceding)(enum sct_occasion);
static _Atomic pid_t owner; /* 0 while the links are withdrawn; a forked child installs none */
static atomic_flag installing = ATOMIC_FLAG_INIT;

/* Taking the address of sigaction itself could keep the program's calls from being redirected. */
static int call_sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
  return sigaction(signal, action, old);
}

static __typeof__(sigaction) *real_sigaction = call_sigaction;

void sct_signals_use(__typeof__(sigaction) *real) { real_sigaction = real; }

static void handle(int link, int signal, siginfo_t *info, void *context);

#define EACH_LINK(X)                                                                               \
  X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define DEFINE_LINK(n)                                                                             \
  static void link_##n(int signal, siginfo_t *info, void *context) {                               \
    handle(n, signal, info, context);                                                              \
  }
#define NAME_LINK(n) link_##n,
EACH_LINK(DEFINE_LINK)
static void (*const links[LINKS])(int, siginfo_t *, void *) = {EACH_LINK(NAME_LINK)};

static int link_of(const struct sigaction *action) {
  for (int link = 0; link < LINKS; link++)
    if (action->sa_sigaction == links[link]) return link;
  return NO_LINK;
}

static struct chain *chain_of(int signal) {
  for (size_t i = 0; i < SCT_LENGTH(chains); i++)
    if (chains[i].signal == signal) return &chains[i];
  return NULL;
}

/* The link for a crash belongs on the spare stack, as the thread's own may have overflowed. Any
 * other handler runs where the program has asked for. */
static int true_sigaction(int signal, const struct sigaction *action, struct sigaction *old) {
  if (!action || link_of(action) == NO_LINK || !chain_of(signal)->crash)
    return sct_onstack_sigaction(real_sigaction, signal, action, old);
  int result = real_sigaction(signal, action, old);
  if (result == 0 && old) sct_onstack_hide(signal, old);
  return result;
}

static struct sigaction action_of(int signal) {
  struct sigaction action = {0};
  true_sigaction(signal, NULL, &action);
  return action;
}

void sct_signals_hide_our_handler(int signal, struct sigaction *action) {
  const struct chain *chain = chain_of(signal);
  int link = link_of(action);
  if (!chain || link == NO_LINK) return;
  action->sa_handler = chain->behind[link].sa_handler;
  action->sa_flags = chain->behind[link].sa_flags;
}

/* By the signal itself, so that the parent sees which it was, and SIGXCPU leaves its core. */
static void take_default_action(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  true_sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
  raise(signal);
}

/* Has a crash happen again when the link returns, this time under the program's action. A
 * backtrace and a core dump then show no trace of libsct. */
static void step_aside(struct chain *chain, struct sigaction action, siginfo_t *info) {
  sct_signals_hide_our_handler(chain->signal, &action);
  chain->precedes = action.sa_handler == SIG_DFL ? NO_ACTION : DEFAULT_ACTION;
  true_sigaction(chain->signal, &action, NULL);
  /* An instruction that faulted will fault again, but a signal that was sent must be sent again. */
  if (info->si_code <= 0)
    syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), chain->signal, info);
}

static void handle(int link, int signal, siginfo_t *info, void *context) {
  struct chain *chain = chain_of(signal);
  if (!chain || link >= chain->used) return;
  int programs_errno = errno;
  const struct sigaction *behind = &chain->behind[link], installed = action_of(signal);
  int first_link = link_of(&installed);
  bool fatal = chain->crash && behind->sa_handler == SIG_DFL;
  if (first_link == link || (chain->crash ? fatal : first_link == NO_LINK))
    preceding(chain->occasion);
  if (first_link == link && chain->crash) step_aside(chain, installed, info);
  errno = programs_errno;
  if (first_link == link && chain->crash) return;

  /* Unless this link is installed, a handler is passing the signal on. Without us it would have
   * found SIG_DFL or itself there, and called neither. But a crash must not be left to repeat. */
  const struct sigaction *caller = first_link == NO_LINK ? &installed : &chain->behind[first_link];
  if (first_link != link && !fatal &&
      (behind->sa_handler == SIG_DFL || behind->sa_handler == caller->sa_handler))
    return;
  if (behind->sa_handler == SIG_DFL)
    take_default_action(signal);
  else if (behind->sa_flags & SA_SIGINFO)
    behind->sa_sigaction(signal, info, context);
  else
    behind->sa_handler(signal);
}

static bool are_alike(const struct sigaction *a, const struct sigaction *b) {
  return a->sa_handler == b->sa_handler && a->sa_flags == b->sa_flags;
}

/* Never the link that the program has just displaced, which its handler may call. */
static int link_for(struct chain *chain, const struct sigaction *action) {
  int link = 0;
  for (; link < chain->used; link++)
    if (link != chain->last_installed && are_alike(&chain->behind[link], action)) return link;
  if (link == LINKS) {
    sct_warn("the program has installed too many different handlers for signal %d, so that signal "
             "may save no snapshot; a short SCT_SNAPSHOT_INTERVAL makes up for it",
             chain->signal);
    return NO_LINK;
  }
  chain->behind[link] = *action;
  chain->used = link + 1;
  return link;
}

/* There is no compare-and-swap for actions: if the program came in between, undo the change. */
static void replace(int signal, const struct sigaction *seen, const struct sigaction *wanted) {
  struct sigaction displaced;
  if (true_sigaction(signal, wanted, &displaced) == 0 && !are_alike(&displaced, seen))
    true_sigaction(signal, &displaced, NULL);
}

static bool is_to_precede(const struct chain *chain, const struct sigaction *action) {
  /* An ignored signal must stay so: it interrupts nothing, and exec passes that on. */
  if (action->sa_handler == SIG_IGN) return false;
  return chain->precedes == ANY_ACTION ||
         (chain->precedes == DEFAULT_ACTION && action->sa_handler == SIG_DFL);
}

static void precede(struct chain *chain) {
  struct sigaction programs = action_of(chain->signal), ours = programs;
  int link = link_of(&programs);
  if (link == NO_LINK && is_to_precede(chain, &programs)) {
    link = link_for(chain, &programs);
    if (link == NO_LINK) return;
    ours.sa_sigaction = links[link];
    ours.sa_flags |= chain->crash ? SA_SIGINFO | SA_ONSTACK : SA_SIGINFO;
    /* These two are for the program's handler, and matter only where the link calls it. */
    if (chain->crash || programs.sa_handler == SIG_DFL)
      ours.sa_flags &= ~(int)(SA_RESETHAND | SA_NODEFER);
    replace(chain->signal, &programs, &ours);
  }
  chain->last_installed = link;
}

static void withdraw(struct chain *chain) {
  struct sigaction installed = action_of(chain->signal), programs = installed;
  sct_signals_hide_our_handler(chain->signal, &programs);
  if (link_of(&installed) != NO_LINK) replace(chain->signal, &installed, &programs);
  chain->last_installed = NO_LINK;
}

/* One thread at a time, and with no handler in between that could wait for it or jump away. */
static void update(struct chain *chain) {
  SCT_BLOCK_PROGRAMS_SIGNALS;
  while (atomic_flag_test_and_set(&installing)) sched_yield();
  (owner ? precede : withdraw)(chain);
  atomic_flag_clear(&installing);
}

void sct_signals_changed(int signal) {
  SCT_KEEP_ERRNO;
  struct chain *chain = chain_of(signal);
  if (chain && owner == getpid()) update(chain);
}

void sct_signals_precede(void (*first)(enum sct_occasion)) {
  preceding = first;
  owner = getpid();
  for (size_t i = 0; i < SCT_LENGTH(chains); i++) update(&chains[i]);
}

void sct_signals_withdraw(void) {
  owner = 0;
  for (size_t i = 0; i < SCT_LENGTH(chains); i++) update(&chains[i]);
}
