/* A program that installs a handler gets ours back as the old one, and may call it or restore it at
 * any time. So there are several handlers, the links, and each stands for one action for good. A
 * single one would lead back to the program's handler when that passes a signal on. */
#include "snapshots/signals.h"

#include "base/diagnostics.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { LINKS = 16, NO_LINK = -1 };

static struct chain {
  int signal;
  enum sct_occasion occasion;
  atomic_int used;
  int last_installed;
  struct sigaction behind[LINKS];
} chains[] = {
    {.signal = SIGTERM, .occasion = SCT_ON_SIGTERM, .last_installed = NO_LINK},
    {.signal = SIGINT, .occasion = SCT_ON_SIGINT, .last_installed = NO_LINK},
    {.signal = SIGXCPU, .occasion = SCT_ON_SIGXCPU, .last_installed = NO_LINK},
};

static void (*_Atomic preceding)(enum sct_occasion);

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

static struct sigaction action_of(int signal) {
  struct sigaction action = {0};
  sigaction(signal, NULL, &action);
  return action;
}

/* By the signal itself, so that the parent sees which it was, and SIGXCPU leaves its core. */
static void take_default_action(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  sigaction(signal, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  pthread_sigmask(SIG_UNBLOCK, &only, NULL);
  raise(signal);
}

static void handle(int link, int signal, siginfo_t *info, void *context) {
  struct chain *chain = chains;
  while (chain < chains + SCT_LENGTH(chains) && chain->signal != signal) chain++;
  if (chain == chains + SCT_LENGTH(chains) || link >= chain->used) return;
  int programs_errno = errno;
  const struct sigaction *behind = &chain->behind[link], installed = action_of(signal);
  int first_link = link_of(&installed);
  if (first_link == link || first_link == NO_LINK) preceding(chain->occasion);
  errno = programs_errno;

  /* Unless this link is installed, a handler is passing the signal on. Without us it would have
   * found SIG_DFL or itself there, and called neither. */
  const struct sigaction *caller = first_link == NO_LINK ? &installed : &chain->behind[first_link];
  if (first_link != link &&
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
  if (sigaction(signal, wanted, &displaced) == 0 && !are_alike(&displaced, seen))
    sigaction(signal, &displaced, NULL);
}

static void precede(struct chain *chain) {
  struct sigaction programs = action_of(chain->signal), ours = programs;
  int link = link_of(&programs);
  /* An ignored signal must stay so: it interrupts nothing, and exec passes that on. */
  if (link == NO_LINK && programs.sa_handler != SIG_IGN) {
    link = link_for(chain, &programs);
    if (link == NO_LINK) return;
    ours.sa_sigaction = links[link];
    ours.sa_flags |= SA_SIGINFO;
    /* These two may be left over from a handler that ran once. */
    if (programs.sa_handler == SIG_DFL) ours.sa_flags &= ~(int)(SA_RESETHAND | SA_NODEFER);
    replace(chain->signal, &programs, &ours);
  }
  chain->last_installed = link;
}

void sct_signals_precede(void (*first)(enum sct_occasion)) {
  preceding = first;
  for (size_t i = 0; i < SCT_LENGTH(chains); i++) precede(&chains[i]);
}

void sct_signals_withdraw(void) {
  for (struct chain *chain = chains; chain < chains + SCT_LENGTH(chains); chain++) {
    struct sigaction installed = action_of(chain->signal);
    int link = link_of(&installed);
    if (link != NO_LINK) replace(chain->signal, &installed, &chain->behind[link]);
    chain->last_installed = NO_LINK;
  }
}
