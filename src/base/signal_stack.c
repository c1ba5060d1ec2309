#include "base/signal_stack.h"

#include "config.h"

#include "base/signal_frame.h"
#include "base/thread_id.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* Ample, as Go takes it for its own handlers. It takes no memory until it is used. The guard is a
 * whole number of pages everywhere. */
enum { GUARD_BYTES = 1 << 16, STACK_BYTES = 1 << 18 };

/* SS_AUTODISARM, which only the kernel's headers have. */
static const unsigned AUTODISARM = 1U << 31;
/* One that the kernel does not know. */
enum { UNKNOWN_FLAG = 1 << 30 };

static _Thread_local struct {
  char *spare;        /* its lowest address, or NULL */
  stack_t programs;   /* of size 0 if it has none */
  bool never_had_one; /* and is the main thread, which the kernel then does not mark as disabled */
} own SCT_TLS_MODEL;

static pthread_key_t exit_key;
static _Atomic pid_t enabled_in;
static atomic_bool lent;
static void (*_Atomic notify_of_loss)(bool ending);

/* Those of ended threads. Mapping and unmapping one would cost as much as the thread itself. */
static char *_Atomic unused[32];

static char *take_stack(void) {
  for (size_t i = 0; i < sizeof unused / sizeof *unused; i++) {
    char *stack = unused[i] ? atomic_exchange(&unused[i], NULL) : NULL;
    if (stack) return stack;
  }
  char *guard = mmap(NULL, GUARD_BYTES + STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED) return NULL;
  mprotect(guard, GUARD_BYTES, PROT_NONE);
  return guard + GUARD_BYTES;
}

static void put_back(char *stack) {
  for (size_t i = 0; i < sizeof unused / sizeof *unused; i++)
    if (atomic_compare_exchange_strong(&unused[i], &(char *){NULL}, stack)) return;
  munmap(stack - GUARD_BYTES, GUARD_BYTES + STACK_BYTES);
}

/* Only the kernel knows, as returning from a handler and a direct system call change it too. */
static bool kernel_has_spare(void) {
  stack_t present = {0};
  return own.spare && sct_kernel_sigaltstack(NULL, &present) == 0 && present.ss_sp == own.spare;
}

static bool install_spare(void) {
  return !sct_kernel_sigaltstack(&(stack_t){.ss_sp = own.spare, .ss_size = STACK_BYTES}, NULL);
}

/* The kernel's test, for a stack that grows down. */
static bool is_on_programs(uintptr_t stack_pointer) {
  return stack_pointer - 1 - (uintptr_t)own.programs.ss_sp < own.programs.ss_size;
}

static stack_t programs_with(int flags) {
  if (!own.programs.ss_size) return (stack_t){.ss_flags = SS_DISABLE};
  return (stack_t){.ss_sp = own.programs.ss_sp, .ss_size = own.programs.ss_size, .ss_flags = flags};
}

static bool install_programs(void) {
  stack_t programs = programs_with(0);
  return sct_kernel_sigaltstack(&programs, NULL) == 0;
}

static void notify(bool ending) {
  if (notify_of_loss && sct_signal_stacks_are_enabled()) notify_of_loss(ending);
}

/* False if the thread is running on the spare stack, which therefore stays. */
static bool withdraw_spare(bool ending) {
  notify(ending);
  return !kernel_has_spare() || install_programs();
}

/* A last sample may be pending, and must come while it still lands on the spare stack. */
void sct_signal_stack_announce_loss(void) {
  notify(false);
  sct_change_mask(SIG_UNBLOCK, SCT_SIGNAL_BIT(SCT_SAMPLE_SIGNAL));
}

void sct_signal_stack_hand_back(void) { install_programs(); }

void sct_signal_stack_give_up(void) {
  if (own.spare) withdraw_spare(false);
}

static void on_thread_exit(void *spare) {
  if (!withdraw_spare(true)) return;
  own.spare = NULL;
  put_back(spare);
}

void sct_signal_stacks_enable(void) {
  if (SCT_KNOWS_SIGNAL_FRAMES && !enabled_in && pthread_key_create(&exit_key, on_thread_exit) == 0)
    enabled_in = getpid();
}

bool sct_signal_stacks_are_enabled(void) { return enabled_in == getpid(); }

void sct_signal_stacks_lend(void) { lent = true; }

bool sct_signal_stacks_are_lent(void) { return lent; }

void sct_signal_stacks_on_loss(void (*listener)(bool ending)) { notify_of_loss = listener; }

bool sct_signal_stack_provide(void) {
  if (own.spare || !sct_signal_stacks_are_enabled()) return kernel_has_spare();
  /* By name, so that another copy of libsct tells the program's stack and not its spare one. */
  stack_t present;
  if (sigaltstack(NULL, &present) != 0 || present.ss_flags & (SS_ONSTACK | AUTODISARM))
    return false;
  /* It may be the borrower's, which would take it away again without a word. */
  if (lent && present.ss_size) return false;
  own.programs = present;
  own.never_had_one = !present.ss_size && sct_thread_id() == enabled_in;
  own.spare = take_stack();
  pthread_setspecific(exit_key, own.spare);
  return own.spare && install_spare();
}

/* The kernel gets the stack for a moment, to judge it. No sample may come then. */
static int note_programs(const stack_t *stack) {
  SCT_BLOCK_SIGNALS(SCT_ALL_SIGNALS);
  int error = (int)-sct_kernel_sigaltstack(stack, NULL);
  if (error) return error;
  sct_kernel_sigaltstack(NULL, &own.programs);
  own.never_had_one = false;
  install_spare();
  return 0;
}

int sct_signal_stack_exchange(__typeof__(sigaltstack) *real, const stack_t *stack, stack_t *old) {
  bool is_on_it = sct_is_on_programs_signal_stack();
  stack_t plain;
  if (stack && stack->ss_flags & UNKNOWN_FLAG) { /* it is from a handler's context */
    plain = *stack;
    plain.ss_flags &= ~UNKNOWN_FLAG;
    stack = &plain;
  }
  if (!sct_signal_stacks_are_enabled()) sct_signal_stack_give_up();
  /* Such a stack is armed again as a handler returns, which only the kernel sees. */
  if (stack && stack->ss_flags & AUTODISARM && !is_on_it) sct_signal_stack_give_up();
  if (!kernel_has_spare()) return real(stack, old);
  stack_t before = programs_with(is_on_it ? SS_ONSTACK : 0);
  int error = !stack ? 0 : is_on_it ? EPERM : note_programs(stack);
  if (error) return errno = error, -1;
  if (old) *old = before;
  return 0;
}

/* Returning from the handler would install `saved`, and maybe on another thread: user-level threads
 * move while they are preempted. So it must be one that the kernel refuses: an enabled one of no
 * size, or one with an unknown flag. */
void sct_signal_stack_disown(stack_t *saved) {
  if (!own.spare || saved->ss_sp != own.spare) return;
  *saved = programs_with(0);
  saved->ss_flags = own.never_had_one ? 0 : saved->ss_flags | UNKNOWN_FLAG;
}

uintptr_t sct_spare_stack_top(uintptr_t address) {
  uintptr_t bottom = (uintptr_t)own.spare;
  return bottom && address - bottom < STACK_BYTES ? bottom + STACK_BYTES : 0;
}

uintptr_t sct_programs_stack_top(uintptr_t stack_pointer) {
  if (!own.programs.ss_size || is_on_programs(stack_pointer)) return 0;
  return (uintptr_t)own.programs.ss_sp + own.programs.ss_size;
}

bool sct_program_has_signal_stack(void) { return own.programs.ss_size; }

bool sct_is_on_programs_signal_stack(void) {
  return is_on_programs((uintptr_t)__builtin_frame_address(0));
}
