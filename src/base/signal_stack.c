#include "base/signal_stack.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Ample, as the program's own handlers run here too if they ask for SA_ONSTACK. It takes no memory
 * until it is used. The guard is a whole number of pages everywhere. */
enum { GUARD_BYTES = 1 << 16, STACK_BYTES = 1 << 18 };

static pthread_key_t own_stack;
static atomic_bool enabled;

static void release(void *start) {
  stack_t replaced;
  if (sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &replaced) != 0) return;
  if (replaced.ss_sp != start) sigaltstack(&replaced, NULL); /* the program has set its own since */
  munmap((char *)start - GUARD_BYTES, GUARD_BYTES + STACK_BYTES);
}

void sct_signal_stacks_enable(void) {
  if (!enabled) enabled = pthread_key_create(&own_stack, release) == 0;
}

void sct_signal_stack_provide(void) {
  stack_t present;
  if (!enabled || pthread_getspecific(own_stack) || sigaltstack(NULL, &present) != 0 ||
      present.ss_flags != SS_DISABLE)
    return;
  char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED) return;
  mprotect(guard, GUARD_BYTES, PROT_NONE);
  pthread_setspecific(own_stack, guard + GUARD_BYTES);
  sigaltstack(&(stack_t){.ss_sp = guard + GUARD_BYTES, .ss_size = STACK_BYTES}, NULL);
}

/* Linux refuses to change the stack that a thread is on. Since 6.12, on x86-64, that also goes for
 * the change that returning from a handler makes. So ask with a stack pointer of 0, while no signal
 * can come. */
static void change_while_on_it(const stack_t *stack) {
#ifdef __x86_64__
  uint64_t all = UINT64_MAX, before, away = 0, call = SYS_sigaltstack;
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
  __asm__ volatile("xchg %1, %%rsp; syscall; xchg %1, %%rsp"
                   : "+a"(call), "+d"(away)
                   : "D"(stack), "S"(0L)
                   : "rcx", "r11", "memory");
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof before);
#else
  (void)stack;
#endif
}

void sct_signal_stack_disown(stack_t *stack) {
  if (!enabled || !stack->ss_sp || stack->ss_sp != pthread_getspecific(own_stack)) return;
  *stack = (stack_t){.ss_flags = SS_DISABLE};
  change_while_on_it(stack);
}
