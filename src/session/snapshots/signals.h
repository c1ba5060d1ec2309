/* Getting in ahead of whatever SIGTERM, SIGINT, SIGXCPU and the signals of a crash would do. */
#ifndef SCT_SESSION_SNAPSHOTS_SIGNALS_H
#define SCT_SESSION_SNAPSHOTS_SIGNALS_H

#include "profile/snapshot.h"

#include <signal.h>

/* The C library's sigaction, for when calls by name are redirected past our handlers. */
void sct_signals_use(__typeof__(sigaction) *real);

/* Has `first`, which must be async-signal-safe, called before each signal's present action, unless
 * that is to ignore it. Call it again to get ahead of handlers that were installed since. */
void sct_signals_precede(void (*first)(enum sct_occasion occasion));

/* Gets ahead of the action that the program has just set. This and the next are async-signal-safe,
 * keep errno, and take any signal. */
void sct_signals_changed(int signal);

/* Turns an action that the kernel has reported into the one that the program had set. */
void sct_signals_hide_our_handler(int signal, struct sigaction *action);

/* Puts the program's actions back. */
void sct_signals_withdraw(void);

/* From now on, the program gets the answers from sigaction, signal and sigaltstack that it would
 * get without libsct, an action that it sets is preceded at once, and threads can have spare
 * stacks. None of that holds in a wholly static program. Only the first call does anything. */
void sct_signal_calls_redirect(void);

/* Redirects the C library's calls that wait with a mask of their own. Call it only once. */
void sct_masked_waits_redirect(void);

/* The mask that a system call would wait with, or NULL. */
const void *sct_mask_of_system_call(long number, void *const arguments[6]);

#endif
