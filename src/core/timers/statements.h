/* How far the program says that it has come. */
#ifndef SCT_CORE_TIMERS_STATEMENTS_H
#define SCT_CORE_TIMERS_STATEMENTS_H

#include "profile/profile.h"

void sct_progress_add(double amount, const char *unit);
/* Throughput is measured from now on. Under the registry's lock, if other threads may be running.
 */
void sct_progress_restart(void);
/* Under the registry's lock, inside sct_try(). */
void sct_progress_capture(struct sct_profile *profile);

#endif
