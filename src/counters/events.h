/* Event counters, from papi.c or papi_none.c. They count per OS thread. */
#ifndef SCT_COUNTERS_EVENTS_H
#define SCT_COUNTERS_EVENTS_H

#include "base/memory.h"

#include <stdint.h>

enum { SCT_MAX_EVENTS = 64 };

/* Cuts the first name off a list as SCT_EVENT_LIST has it; NULL at its end. */
char *sct_next_event_name(char **list);

/* Starts PAPI if need be, and adds an event to those that every thread counts. Returns NULL, or
 * why it cannot be counted beside the earlier ones. Callers take turns, and no thread reads yet. */
const char *sct_events_add(const char *name);
/* Empties the list. Threads let go of their counters when they next read or close. */
void sct_events_clear(void);

/* Sets gains[i] to the calling thread's count of event i since its last read, and returns a bit
 * for each event that it counts. The first read starts the counters. */
uint64_t sct_events_read(int64_t gains[SCT_MAX_EVENTS]);
void sct_events_close_thread(void);
/* The same, as the thread ends. */
void sct_events_end_thread(void);
/* In the child of a fork, where stopping a counter would stop the parent's. */
void sct_events_abandon(void);

/* Visits the presets and the kernel's software and generic events, whether they count or not.
 * Returns NULL, or what PAPI says is wrong with the hardware counters. */
const char *sct_events_list(void (*visit)(const char *name, const char *meaning, void *data),
                            void *data);

#endif
