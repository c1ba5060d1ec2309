/* The less usual ways to wait for signals, and to set and ask for their actions. */
#define _GNU_SOURCE
#include "guest.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

/* For functions that the headers hide or warn of. */
#define BY_NAME(result, name, ...) ((result(*)(__VA_ARGS__))dlsym(RTLD_DEFAULT, name))

static char stack[1 << 17];
static volatile unsigned long handlers_mask;
static volatile int alarms, handled_by, ran_on_stack;

static void handle(int signal, void (*handler)(int), int flags) {
  sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static sigset_t only(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

static void note_mask(int signal) {
  sigset_t mask;
  sigprocmask(SIG_BLOCK, NULL, &mask);
  memcpy((void *)&handlers_mask, &mask, sizeof handlers_mask);
  alarms += signal == SIGALRM;
}

enum { WAYS = 12 };
static const size_t MASK_BYTES = sizeof(uint64_t);

/* Each lets SIGUSR1 through, and most block SIGHUP. */
static long wait_in(int way) {
  static int files;
  if (!files) files = epoll_create1(0);
  sigset_t mask = only(SIGHUP);
  struct epoll_event event;
  struct {
    sigset_t *mask;
    size_t size;
  } more = {&mask, MASK_BYTES};
  switch (way) {
  case 0:
    return sigsuspend(&mask);
  case 1:
    return pselect(0, NULL, NULL, NULL, NULL, &mask);
  case 2:
    return ppoll(NULL, 0, NULL, &mask);
  case 3:
    return BY_NAME(int, "__ppoll_chk", void *, nfds_t, void *, void *, size_t)(0, 0, 0, &mask, 0);
  case 4:
    return epoll_pwait(files, &event, 1, -1, &mask);
  case 5:
    if (!dlsym(RTLD_DEFAULT, "epoll_pwait2")) return errno = ENOSYS, -1;
    return BY_NAME(int, "epoll_pwait2", int, void *, int, void *, void *)(files, &event, 1, 0,
                                                                          &mask);
  case 6:
    return BY_NAME(int, "sigpause", int)(1 << (SIGHUP - 1));
  case 7:
    return BY_NAME(int, "__xpg_sigpause", int)(SIGUSR1);
  case 8:
    return syscall(SYS_rt_sigsuspend, &mask, MASK_BYTES);
  case 9:
    return syscall(SYS_ppoll, NULL, 0, NULL, &mask, MASK_BYTES);
  case 10:
    return syscall(SYS_pselect6, 0, NULL, NULL, NULL, NULL, &more);
  default:
    return syscall(SYS_epoll_pwait, files, &event, 1, -1, &mask, MASK_BYTES);
  }
}

static void wait_for_alarm(int way) {
  /* The alarm is not blocked, so it can come before the wait or after it. Only a round with one
   * alarm counts, as that one has ended the wait. */
  do {
    alarms = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 10000}, {0, 10000}}, NULL);
    wait_in(way);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
  } while (alarms != 1);
}

static void waits(void) {
  sigset_t before = only(SIGUSR1);
  sigprocmask(SIG_SETMASK, &before, NULL);
  handle(SIGUSR1, note_mask, SA_ONSTACK);
  handle(SIGALRM, note_mask, SA_ONSTACK);
  for (int way = 0; way < WAYS; way++) {
    raise(SIGUSR1);
    if (wait_in(way) < 0 && errno != EINTR) { /* the system lacks this way */
      sigwaitinfo(&before, NULL);
      continue;
    }
    SAY("way %d, blocked before: %#lx\n", way, handlers_mask);
    wait_for_alarm(way);
    SAY("way %d, not blocked before: %#lx\n", way, handlers_mask);
    raise(SIGALRM);
    SAY("way %d, afterwards: %#lx\n", way, handlers_mask);
  }
}

static void first(int signal) {
  handled_by = 1;
  ran_on_stack = (uintptr_t)((char *)__builtin_frame_address(0) - stack) < sizeof stack;
}

static void second(int signal) {
  first(signal);
  handled_by = 2;
}

static void say_outcome(const char *when) {
  raise(SIGUSR1);
  SAY("%s: handler %d, on the alternate stack %d\n", when, handled_by, ran_on_stack);
}

/* The child has actions and an alternate stack of its own, but its parent's memory. */
static int change_everything(void) {
  handle(SIGUSR1, second, SA_ONSTACK);
  kill(getpid(), SIGUSR1);
  int status = 10 * handled_by + ran_on_stack;
  signal(SIGUSR1, second);
  sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  return status;
}

static void with_vfork(void) {
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  handle(SIGUSR1, first, SA_ONSTACK);
  if (vfork() == 0) _exit(change_everything()); /* NOLINT: Linux allows this */
  int status;
  wait(&status);
  SAY("the child: %d\n", WEXITSTATUS(status));
  say_outcome("the parent");
}

static void ask_context(int signal, siginfo_t *info, void *context) {
  const stack_t *shown = &((ucontext_t *)context)->uc_stack;
  SAY("context: its stack %d, size %zu\n", shown->ss_sp == stack, shown->ss_size);
  SAY("it can be set again: %d\n", sigaltstack(shown, NULL));
}

/* Which of the two a thread without a stack shows depends on what the process has inherited. */
static void ask_flags(int signal, siginfo_t *info, void *context) {
  const stack_t *shown = &((ucontext_t *)context)->uc_stack;
  SAY("context: size %zu, other flags %#x\n", shown->ss_size, shown->ss_flags & ~SS_DISABLE);
}

/* A sample is held back, and then comes together with a signal of the program's. */
static void signals_together(int flags) {
  uint64_t all = UINT64_MAX, before;
  handle(SIGUSR1, first, flags);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, MASK_BYTES);
  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 100;)
    for (volatile int i = 0; i < 1000000; i++) continue;
  syscall(SYS_tgkill, getpid(), getpid(), SIGUSR1);
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, MASK_BYTES);
}

static void questions(void) {
  sigaction(SIGUSR2, &(struct sigaction){.sa_sigaction = ask_flags, .sa_flags = SA_SIGINFO}, NULL);
  raise(SIGUSR2);
  signal(SIGUSR1, first);
  SAY("ssignal: %d\n", ssignal(SIGUSR1, second) == first);
  handle(SIGUSR1, first, SA_ONSTACK);
  struct sigaction action;
  BY_NAME(int, "__sigaction", int, void *, void *)(SIGUSR1, NULL, &action);
  SAY("__sigaction: %d\n", action.sa_handler == first);

  struct {
    void (*handler)(int);
    unsigned long flags, restorer, mask;
  } raw;
  syscall(SYS_rt_sigaction, SIGUSR1, NULL, &raw, MASK_BYTES);
  SAY("system call: %d, flags %#lx, mask %#lx\n", raw.handler == first, raw.flags, raw.mask);
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  raw.handler = second;
  syscall(SYS_rt_sigaction, SIGUSR1, &raw, NULL, MASK_BYTES);
  say_outcome("set by system call");

  sigaction(SIGHUP, &(struct sigaction){.sa_sigaction = ask_context, .sa_flags = SA_SIGINFO}, NULL);
  raise(SIGHUP);
}

int main(int argc, char **argv) {
  SAY("sum %ld\n", step());
  if (strcmp(argv[1], "waits") == 0) waits();
  if (strcmp(argv[1], "vfork") == 0) with_vfork();
  if (strcmp(argv[1], "questions") == 0) questions();
  if (strcmp(argv[1], "together") == 0)
    for (int i = 0; i < 20; i++) signals_together(argc > 2 ? SA_ONSTACK : 0);
  end();
}
