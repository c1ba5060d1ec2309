/* What the program states about its run: attributes, and how far it has come. */
#ifndef SCT_CORE_TIMERS_STATEMENTS_H
#define SCT_CORE_TIMERS_STATEMENTS_H

#include "profile/profile.h"

/* Copies the strings, and replaces an attribute of the same key. */
void sct_set_attribute(struct sct_attribute attribute);

void sct_progress_add(double amount, const char *unit);
/* Throughput is measured from now on. Under the registry's lock, if other threads may run. */
void sct_progress_restart(void);

/* Into a profile. Under the registry's lock, inside sct_try(). */
void sct_statements_copy(void *argument);

#endif
