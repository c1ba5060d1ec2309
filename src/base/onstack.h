/* Takes the program's SA_ONSTACK handlers to the stack that they would have without libsct: its own
 * alternate stack, or else the one that was interrupted. The kernel starts them on the spare stack
 * of base/signal_stack.h, so a relay stands in for each. A signal handler may call all of this. */
#ifndef SCT_BASE_ONSTACK_H
#define SCT_BASE_ONSTACK_H

#include <signal.h>

/* sigaction, with the relay put in and hidden. `real` is the C library's. */
int sct_onstack_sigaction(__typeof__(sigaction) *real, int signal, const struct sigaction *action,
                          struct sigaction *old);
/* Hides the relay in an action that another call has just displaced. */
void sct_onstack_hide(int signal, struct sigaction *action);
/* Puts the relay before a handler that was installed in another way. */
void sct_onstack_adopt(__typeof__(sigaction) *real, int signal);

/* The calling thread is about to wait with this mask, as in sigsuspend. A handler that ends the
 * wait starts from that mask, which the kernel does not tell it. */
void sct_onstack_note_wait(const sigset_t *mask);

/* For a runtime that asks the kernel directly, and so takes the spare stack for the thread's own:
 * from now on handlers stay there, unless the program has set another. */
void sct_onstack_lend_spare(void);

#endif
