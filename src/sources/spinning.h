/* Tells a thread that spins, and so only waits for another, from one that computes. */
#ifndef SCT_SOURCES_SPINNING_H
#define SCT_SOURCES_SPINNING_H

#include <stdbool.h>
#include <stdint.h>

/* Whether a thread that was interrupted at `address` is giving way, as spinning threads do: by the
 * processor's hint for that, or by sched_yield. Safe in a signal handler. */
bool sct_spins_at(uintptr_t address);

#endif
