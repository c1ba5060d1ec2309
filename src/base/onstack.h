/* Takes the program's SA_ONSTACK handlers to the stack that they would have without libsct: its own
 * alternate stack, or else the one that was interrupted. The kernel starts them on the spare stack
 * of base/signal_stack.h, so a relay stands in for each. It stands in for other handlers too, whose
 * context would name that stack. A signal handler may call all of this. */
#ifndef SCT_BASE_ONSTACK_H
#define SCT_BASE_ONSTACK_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* sigaction, with the relay put in and hidden. `real` is the C library's. */
int sct_onstack_sigaction(__typeof__(sigaction) *real, int signal, const struct sigaction *action,
                          struct sigaction *old);
/* Hides the relay in an action that another call has just displaced. */
void sct_onstack_hide(int signal, struct sigaction *action);
/* Puts the relay before a handler that was installed in another way. */
void sct_onstack_adopt(__typeof__(sigaction) *real, int signal);

/* The context that a sample stands for. Signals that are pending together come one on top of the
 * other, so it may find a thread in the relay that has spent its time elsewhere. */
const ucontext_t *sct_onstack_sampled_context(const ucontext_t *context);

struct sct_masked_wait {
  uint64_t mask; /* in the kernel's form */
  bool is_noted, has_met_handler;
};

/* Until the block ends, the calling thread waits with this mask, as in sigsuspend, unless it is
 * NULL. A handler that ends the wait starts from that mask, which the kernel does not tell it. */
#define SCT_WAIT_WITH(mask)                                                                        \
  __attribute__((cleanup(sct_onstack_end_wait), unused))                                           \
  const struct sct_masked_wait outer_wait_ = sct_onstack_begin_wait(mask)

struct sct_masked_wait sct_onstack_begin_wait(const void *mask);
void sct_onstack_end_wait(const struct sct_masked_wait *outer);

#endif
