/* Event counters, from the kernel, from the program's libsde and from PAPI. */
#ifndef SCT_SOURCES_EVENTS_EVENTS_H
#define SCT_SOURCES_EVENTS_EVENTS_H

#include "base/memory.h"

#include <stdint.h>

enum { SCT_MAX_EVENTS = 64 };

/* Cuts the first name off a list as SCT_EVENT_LIST has it; NULL at its end. */
char *sct_next_event_name(char **list);

/* Adds an event to the list, and loads PAPI if the event needs it. Returns NULL, or why it cannot
 * be counted beside the earlier ones. Callers take turns, and no thread reads yet.
 *
 * Every thread counts the events of a thread. The caller alone counts those of the process, and
 * those of the node too if it is the node's first rank. */
const char *sct_events_add(const char *name);
/* Whether the events that are added from now on may outnumber the processor's counters, as they may
 * at first. They then take turns, and the counts of all of them are estimates. */
void sct_events_allow_multiplexing(bool allow);
/* A bit for each event that the processor counts all the time, or for each that takes turns. */
uint64_t sct_events_exact_on_processor(void);
uint64_t sct_events_multiplexed(void);
/* The mean share of their threads' time for which the latter were counted; NAN before any read. */
double sct_events_share_counted(void);
/* Empties the list. Threads let go of their counters when they next read or close. */
void sct_events_clear(void);

/* Sets gains[i] to the calling thread's count of event i since its last read, and returns a bit
 * for each event that it counts. The first read starts the counters. It keeps errno and the
 * floating-point state, inexact aside. A signal handler that interrupts it reads nothing. */
uint64_t sct_events_read(double gains[SCT_MAX_EVENTS]);
/* A thread says which it is before its first read. The first is the default. */
enum sct_thread_counting {
  SCT_AS_TEAM_THREAD,      /* the main thread or OpenMP's, which read whenever their work ends */
  SCT_AS_PLAIN_THREAD,     /* one whose last counts come only when it ends */
  SCT_AS_UNCOUNTED_THREAD, /* a plain one that opens no counters */
};
void sct_events_count_thread(enum sct_thread_counting how);
/* The share of the process's CPU time that went to plain threads whose counts are missing: they are
 * uncounted, could not count, or have not ended. The caller has read its own. */
double sct_events_share_missed(void);
/* A bit for each event that every thread counts for itself. */
uint64_t sct_events_of_threads(void);
/* The calling thread measures from here on, so nothing is missing from an event that the program
 * has registered by now. */
void sct_events_measure_from_here(void);
void sct_events_close_thread(void);
/* The same, as the thread ends. */
void sct_events_end_thread(void);
/* In the child of a fork, where stopping a counter would stop the parent's. */
void sct_events_abandon(void);

/* The kernel's setting of that name. Above 1 only user mode may be counted, and above 2 nothing. */
int sct_perf_event_paranoid(void);
/* NULL, or how that setting keeps PAPI from counting. */
const char *sct_counters_forbidden(void);
/* Most virtual machines lack them. Neither holds where /sys is hidden. */
bool sct_processor_has_counters(void);
bool sct_processor_lacks_counters(void);

/* True if the program is linked with a shared PAPI. */
bool sct_program_has_papi(void);

typedef void sct_event_visitor(const char *name, const char *meaning, void *data);
/* Visits the kernel's events and PAPI's presets and generic events, whether they count or not.
 * Returns NULL, or what PAPI says is wrong with the hardware counters. */
const char *sct_events_list(sct_event_visitor *visit, void *data);

#endif
