/* Keeps libsct's signal handlers out of the program's sight. Python, Open MPI and others ask for a
 * signal's action, and install their own handler only if it is the default. */
#ifndef SCT_SESSION_SNAPSHOTS_SIGNAL_CALLS_H
#define SCT_SESSION_SNAPSHOTS_SIGNAL_CALLS_H

/* From now on, code that is loaded already gets the answers from sigaction, signal and sigaltstack
 * that it would get without libsct, and an action that it sets is preceded at once. Call it on a
 * thread of the program's, and again to reach libraries that were loaded since. */
void sct_signal_calls_redirect(void);

#endif
