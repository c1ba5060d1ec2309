#ifndef MACHINE_REST_H
#define MACHINE_REST_H

#include <stdbool.h>

/* Whether there was a moment, during the call, at which every thread of every process that
 * descends from this one was blocked. */
bool descendants_rest(void);

#endif
