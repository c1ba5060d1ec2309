/* Keeps libsct's signal handlers and their stacks out of the program's sight. Python, Open MPI and
 * others ask for a signal's action, and install their own handler only if it is the default. */
#ifndef SCT_SESSION_SNAPSHOTS_SIGNAL_CALLS_H
#define SCT_SESSION_SNAPSHOTS_SIGNAL_CALLS_H

/* From now on, the program gets the answers from sigaction, signal and sigaltstack that it would
 * get without libsct, an action that it sets is preceded at once, and threads can have spare
 * stacks. None of that holds in a wholly static program. Only the first call does anything. */
void sct_signal_calls_redirect(void);

/* The calls that wait with a signal mask of their own. base/onstack.h must hear of that mask.
 * Redirects the C library's. Call it only once. */
void sct_masked_waits_redirect(void);

/* The mask that a system call would wait with, or NULL. */
const void *sct_mask_of_system_call(long number, void *const arguments[6]);

#endif
