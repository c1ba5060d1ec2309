/* What events.c needs from a source of events. */
#ifndef SCT_SOURCES_EVENTS_SOURCE_H
#define SCT_SOURCES_EVENTS_SOURCE_H

#include "sources/events/events.h"

/* Whose activity an event counts. */
enum sct_event_scope { SCT_OF_THREAD, SCT_OF_PROCESS, SCT_OF_NODE };

/* What the 64 bits of a reading hold. libsde does not tell, so its readings may be either. */
enum sct_event_type { SCT_INTEGER_EVENT, SCT_DOUBLE_EVENT, SCT_UNTYPED_EVENT };

struct sct_event {
  const struct sct_event_source *source;
  int code;
  int group; /* the events of one source and group are opened and read together */
  enum sct_event_scope scope;
  enum sct_event_type type;
  int descriptors;   /* that a thread holds to count it */
  bool on_processor; /* it takes counters of the processor, if it is no software event of perf */
  bool multiplexed;  /* its group takes turns on them */
  bool integer_only; /* reading it runs no floating-point code, and so needs no guard */
};

/* Failures are returned as a reason for the user, and success as NULL. Only `read` is called by
 * several threads at once. The last three may be NULL. */
struct sct_event_source {
  /* Sets event->source, and the rest, if the name is one of this source's. */
  const char *(*find)(const char *name, struct sct_event *event);
  /* The running totals of a group, which need not start at 0. */
  bool (*read)(int handle, const int *codes, int count, long long *totals);
  /* Starts a group on the calling thread. It is `multiplexed` if it outnumbers the counters. */
  const char *(*open)(int *handle, const int *codes, int count, bool multiplexed);
  void (*close)(int handle);
  void (*end_thread)(void);
};

extern const struct sct_event_source sct_kernel_events, sct_sde_events, sct_papi_events;

/* Their parts of sct_events_list. */
void sct_kernel_events_list(sct_event_visitor *visit, void *data);
const char *sct_papi_events_list(sct_event_visitor *visit, void *data);

/* PAPI does not tell, so this goes by the name of its component, and for sde by the event's. */
enum sct_event_scope sct_event_scope(const char *component, const char *event);

/* True for one rank of each node. The launcher tells which, so this needs no message and holds
 * before MPI_Init. */
bool sct_first_rank_of_node(void);

/* How many libsct may hold: a quarter of the limit. */
long sct_descriptor_allowance(void);

/* Closes `descriptor` and returns a high copy of it, or -1 with errno set. It passes -1 on. */
int sct_move_descriptor_up(int descriptor);

#endif
