/* Handlers that depend on which stack they run on, and memory that a sample must leave alone. With
 * -DPLUGIN it is a library that does the same in its constructor. */
#define _GNU_SOURCE
#include "guest.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

enum { ROOM = 1 << 17, PATTERN = 7 };

static volatile long sink;
static char *volatile handlers_frame;

/* For several samples, and without a call. */
static void spin(void) {
  for (int i = 0; i < 15000000; i++) sink += i;
}

static char *new_stack(void) {
  size_t page = (size_t)getpagesize();
  char *guard = mmap(NULL, page + ROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(guard, page, PROT_NONE);
  return guard + page;
}

static void use_stack(char *stack, int flags) {
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = ROOM, .ss_flags = flags}, NULL);
}

static void drop_stack(void) { use_stack(NULL, SS_DISABLE); }

static void handle(int signal, void (*handler)(int), int flags) {
  sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void note_frame(int signal) { handlers_frame = __builtin_frame_address(0); }

static bool ran_in(const char *bottom) { return (uintptr_t)(handlers_frame - bottom) < ROOM; }

static int changed_bytes(const char *stack) {
  int changed = 0;
  for (int i = 0; i < ROOM; i++) changed += stack[i] != PATTERN;
  return changed;
}

static void say_stack(const char *when, const char *expected) {
  stack_t stack;
  sigaltstack(NULL, &stack);
  SAY("%s: the same %d, size %zu, flags %#x\n", when, stack.ss_sp == expected, stack.ss_size,
      stack.ss_flags);
}

/* The stack stays set while its memory serves as data. */
static void reused_stack(void) {
  char *stack = new_stack();
  use_stack(stack, 0);
  handle(SIGUSR1, note_frame, SA_ONSTACK);
  raise(SIGUSR1);
  SAY("on its own stack: %d\n", ran_in(stack));
  memset(stack, PATTERN, ROOM);
  spin();
  SAY("%d bytes changed\n", changed_bytes(stack));
  drop_stack();
}

#ifdef PLUGIN

__attribute__((constructor)) static void load(void) { reused_stack(); }

#else

static void use_a_megabyte(int signal) {
  volatile char data[1 << 20];
  for (size_t i = sizeof data; i > 0; i -= 512) data[i - 1] = (char)signal;
  note_frame(signal);
}

static void without_a_stack(void) {
  handle(SIGUSR1, use_a_megabyte, SA_ONSTACK);
  raise(SIGUSR1);
  SAY("below its caller: %d\n",
      (uintptr_t)((char *)__builtin_frame_address(0) - handlers_frame) < 2 << 20);
}

static char *tight_stack;

static void fill_the_stack(int signal) {
  say_stack("in a handler", tight_stack);
  SAY("a change is refused: %d\n",
      sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) && errno == EPERM);
  volatile char *rest = __builtin_alloca((char *)__builtin_frame_address(0) - tight_stack - 1024);
  rest[0] = (char)signal;
  spin();
}

static void full_stack(void) {
  use_stack(tight_stack = new_stack(), 0);
  handle(SIGUSR1, fill_the_stack, SA_ONSTACK);
  raise(SIGUSR1);
  say_stack("after it", tight_stack);
  SAY("too small: %d\n", sigaltstack(&(stack_t){tight_stack, 0, 16}, NULL) && errno == ENOMEM);
  say_stack("after a refusal", tight_stack);
  drop_stack();
  say_stack("dropped", NULL);
}

static void say_mask(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  SAY("in %d: blocked %d %d %d %d\n", signal, sigismember(&mask, SIGUSR1),
      sigismember(&mask, SIGUSR2), sigismember(&mask, SIGHUP), sigismember(&mask, SIGPIPE));
}

static void say_action(int signal) {
  struct sigaction action;
  sigaction(signal, NULL, &action);
  SAY("handler %d, default %d, flags %#x, mask %d %d\n", action.sa_handler == say_mask,
      action.sa_handler == SIG_DFL, action.sa_flags, sigismember(&action.sa_mask, SIGHUP),
      sigismember(&action.sa_mask, SIGPIPE));
}

static void masks(void) {
  struct sigaction action = {.sa_handler = say_mask,
                             .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESETHAND};
  sigaddset(&action.sa_mask, SIGHUP);
  sigaction(SIGUSR1, &action, NULL);
  say_action(SIGUSR1);
  raise(SIGUSR1);
  say_action(SIGUSR1);

  handle(SIGUSR1, say_mask, SA_ONSTACK);
  handle(SIGUSR2, say_mask, 0);
  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &all, NULL);
  raise(SIGUSR1);
  raise(SIGUSR2);
  sigsuspend(&none);
  pthread_sigmask(SIG_SETMASK, &none, NULL);
  SAY("signal gives the handler: %d\n", signal(SIGUSR1, SIG_DFL) == say_mask);
}

static void change_context(int signal, siginfo_t *info, void *context) {
  void *frames[64];
  int count = backtrace(frames, 64);
  static void *outermost;
  if (!outermost) outermost = frames[count - 1];
  SAY("value %d, whole backtrace %d\n", info->si_value.sival_int, frames[count - 1] == outermost);
  sigaddset(&((ucontext_t *)context)->uc_sigmask, SIGPIPE);
  fesetround(FE_DOWNWARD);
  spin();
}

static void contexts(void) {
  for (int flags = 0; flags <= SA_ONSTACK; flags += SA_ONSTACK) {
    struct sigaction action = {.sa_sigaction = change_context, .sa_flags = SA_SIGINFO | flags};
    sigaction(SIGUSR1, &action, NULL);
    fesetround(FE_UPWARD);
    pthread_sigqueue(pthread_self(), SIGUSR1, (union sigval){.sival_int = 42});
    SAY("rounding is kept: %d\n", fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
    say_mask(0);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
  }
}

/* User-level threads that a handler preempts. */
static ucontext_t scheduler, coroutines[2];
static int running;

static void preempt(int signal) {
  volatile int own = running;
  swapcontext(&coroutines[running], &scheduler);
  SAY("coroutine %d goes on\n", own);
}

static void coroutine(void) { raise(SIGUSR1); }

static void start_coroutine(void) {
  getcontext(&coroutines[running]);
  coroutines[running].uc_stack = (stack_t){.ss_sp = new_stack(), .ss_size = ROOM};
  coroutines[running].uc_link = &scheduler;
  makecontext(&coroutines[running], coroutine, 0);
  swapcontext(&scheduler, &coroutines[running]);
}

static void preemption(void) {
  handle(SIGUSR1, preempt, SA_ONSTACK);
  for (running = 0; running < 2; running++) start_coroutine();
  spin();
  for (running = 0; running < 2; running++) swapcontext(&scheduler, &coroutines[running]);
}

static void *resume_coroutine(void *unused) {
  SCT_SCOPE("resume");
  swapcontext(&scheduler, &coroutines[running]);
  without_a_stack();
  return unused;
}

/* The handler begins on one thread and returns on another. */
static void migration(void) {
  signal(SIGUSR1, preempt);
  running = 0;
  start_coroutine();
  pthread_t thread;
  pthread_create(&thread, NULL, resume_coroutine, NULL);
  pthread_join(thread, NULL);
}

static sigjmp_buf recovery;

static void recover(int signal) { siglongjmp(recovery, signal); }

static __attribute__((noinline)) void fault_and_recover(void) {
  if (!sigsetjmp(recovery, true)) new_stack()[-1] = 1;
  SAY("recovered\n");
}

/* The jump goes down from the signal stack, which a fortified longjmp checks with the kernel. */
static void jump_down(void) {
  char stack[ROOM];
  use_stack(stack, 0);
  handle(SIGSEGV, recover, SA_ONSTACK);
  fault_and_recover();
  fault_and_recover();
  say_stack("after a jump", stack);
  drop_stack();
}

static void *all_of_them(void *unused) {
  SCT_SCOPE("all");
  drop_stack(); /* a sanitizer sets one */
  without_a_stack();
  reused_stack();
  full_stack();
  masks();
  jump_down();
  return unused;
}

static void ask_inside(int signal) { say_stack("in a handler", NULL); }

static void disarming(void) {
  char *stack = new_stack();
  use_stack(stack, (int)(1U << 31)); /* SS_AUTODISARM */
  handle(SIGUSR1, ask_inside, SA_ONSTACK);
  raise(SIGUSR1);
  say_stack("after it", stack);
  memset(stack, PATTERN, ROOM);
  spin();
  SAY("%d bytes changed\n", changed_bytes(stack));
}

static void direct_call(void) {
  char *stack = memset(new_stack(), PATTERN, ROOM);
  stack_t old;
  syscall(SYS_sigaltstack, &(stack_t){.ss_sp = stack, .ss_size = ROOM}, &old);
  spin();
  SAY("flags %d before, %d bytes changed\n", old.ss_flags, changed_bytes(stack));
}

/* Go's handlers insist on the stack that the kernel names. */
static void *call_go(void *function) {
  SCT_SCOPE("go");
  ((void (*)(void))function)();
  return NULL;
}

static void *call_go_with_a_stack(void *function) {
  char *stack = new_stack();
  use_stack(stack, 0);
  call_go(function);
  handle(SIGUSR1, note_frame, SA_ONSTACK);
  raise(SIGUSR1);
  SAY("on its own stack: %d\n", ran_in(stack));
  say_stack("after Go", stack);
  memset(stack, PATTERN, ROOM);
  spin();
  SAY("%d bytes changed\n", changed_bytes(stack));
  return NULL;
}

static void go_library(const char *path, bool with_stacks) {
  if (with_stacks) use_stack(new_stack(), 0);
  void *function = dlsym(dlopen(path, RTLD_NOW), "Work");
  call_go(function);
  pthread_t thread;
  pthread_create(&thread, NULL, with_stacks ? call_go_with_a_stack : call_go, function);
  pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
  SAY("sum %ld\n", step());
  if (strcmp(argv[1], "handlers") == 0) {
    all_of_them(NULL);
    pthread_t thread;
    pthread_create(&thread, NULL, all_of_them, NULL);
    pthread_join(thread, NULL);
    contexts();
  }
  if (strcmp(argv[1], "simple") == 0) without_a_stack();
  if (strcmp(argv[1], "preemption") == 0) preemption();
  if (strcmp(argv[1], "migration") == 0) migration();
  if (strcmp(argv[1], "disarming") == 0) disarming();
  if (strcmp(argv[1], "direct") == 0) direct_call();
  if (strcmp(argv[1], "plugin") == 0 && !dlopen(argv[2], RTLD_NOW)) return 1;
  if (strcmp(argv[1], "go") == 0) go_library(argv[2], false);
  if (strcmp(argv[1], "go with stacks") == 0) go_library(argv[2], true);
  end();
}

#endif
