/* Getting in ahead of whatever SIGTERM, SIGINT and SIGXCPU would do. */
#ifndef SCT_SNAPSHOTS_SIGNALS_H
#define SCT_SNAPSHOTS_SIGNALS_H

#include "snapshots/format.h"

/* Has `first`, which must be async-signal-safe, called before each signal's present action, unless
 * that is to ignore it. Call it again to get ahead of handlers that were installed since. One
 * thread at a time may call these two. */
void sct_signals_precede(void (*first)(enum sct_occasion occasion));

/* Puts the program's actions back. */
void sct_signals_withdraw(void);

#endif
