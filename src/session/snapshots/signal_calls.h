/* Keeps libsct's signal handlers and their stacks out of the program's sight. Python, Open MPI and
 * others ask for a signal's action, and install their own handler only if it is the default. */
#ifndef SCT_SESSION_SNAPSHOTS_SIGNAL_CALLS_H
#define SCT_SESSION_SNAPSHOTS_SIGNAL_CALLS_H

/* From now on, the program gets the answers from sigaction, signal and sigaltstack that it would
 * get without libsct, an action that it sets is preceded at once, and threads can have spare
 * stacks. None of that holds in a wholly static program. Only the first call does anything. */
void sct_signal_calls_redirect(void);

#endif
