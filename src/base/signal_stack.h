/* Spare stacks for libsct's own signal handlers. No other memory is sure to be free for them: a
 * thread's stack may be full, and its alternate stack may be in use or long since freed.
 *
 * The kernel knows one alternate stack per thread. Where that is the spare one, the program's own
 * is only noted here, and base/onstack.h takes the program's handlers to it. */
#ifndef SCT_BASE_SIGNAL_STACK_H
#define SCT_BASE_SIGNAL_STACK_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Until this is called, no thread gets one. From then on, the program's calls of sigaltstack must
 * go to sct_signal_stack_exchange. */
void sct_signal_stacks_enable(void);
/* False in a child process too. It is not sampled, and after vfork what it noted here would be
 * noted for its parent. So its calls go straight to the kernel. */
bool sct_signal_stacks_are_enabled(void);
/* For a runtime that asks the kernel directly, and so takes the spare stack for the thread's own.
 * Its handlers must start on the stack that the kernel names. */
void sct_signal_stacks_lend(void);
bool sct_signal_stacks_are_lent(void);
/* `listener` is called on a thread just before it loses its spare stack: because it is `ending`, or
 * else maybe in a signal handler. */
void sct_signal_stacks_on_loss(void (*listener)(bool ending));

/* Gives the calling thread one until it ends. False if it has none afterwards. Signals must be
 * deferred, as they are under a lock. */
bool sct_signal_stack_provide(void);

/* The functions below are about the calling thread, and a signal handler may call them. */

/* sigaltstack as the program would find it without libsct. `real` is the C library's. */
int sct_signal_stack_exchange(__typeof__(sigaltstack) *real, const stack_t *stack, stack_t *old);
/* Hands the kernel the program's own alternate stack again. */
void sct_signal_stack_give_up(void);
/* The same in two steps, for a handler that the kernel has started on the spare stack with all
 * signals blocked. It takes the second once it has left that stack, and needs next to no room. */
void sct_signal_stack_announce_loss(void);
void sct_signal_stack_hand_back(void);

/* For the `uc_stack` of a context that the program gets: makes it show the program's own stack. */
void sct_signal_stack_disown(stack_t *saved);

/* The upper end of the spare stack if `address` is on it, and else 0. */
uintptr_t sct_spare_stack_top(uintptr_t address);
/* The upper end of the program's alternate stack if the kernel would switch to it from
 * `stack_pointer`: 0 if there is none, or if that is on it already. */
uintptr_t sct_programs_stack_top(uintptr_t stack_pointer);
bool sct_program_has_signal_stack(void);
bool sct_is_on_programs_signal_stack(void);

#endif
