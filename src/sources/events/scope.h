/* Who counts an event, so that the sum over ranks and threads holds it once. */
#ifndef SCT_SOURCES_EVENTS_SCOPE_H
#define SCT_SOURCES_EVENTS_SCOPE_H

#include "sources/events/source.h"

/* PAPI does not tell, so this goes by the name of its component, and for sde by the event's. */
enum sct_event_scope sct_event_scope(const char *component, const char *event);

/* True for one rank of each node. The launcher tells which, so this needs no message and holds
 * before MPI_Init. */
bool sct_first_rank_of_node(void);

#endif
