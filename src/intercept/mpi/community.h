/* The ranks that this one keeps communicating with. It tells the members of an ensemble apart.
 *
 * They are those of its largest communicator in steady use, if that holds all the others and is not
 * the whole job. So a code that uses only the rows and columns of a grid has no community. */
#ifndef SCT_INTERCEPT_MPI_COMMUNITY_H
#define SCT_INTERCEPT_MPI_COMMUNITY_H

#include "base/likely.h"
#include "intercept/mpi/handles.h"

/* Fewer calls than this are taken for set-up. */
enum { SCT_STEADY_CALLS = 5 };

/* Takes a communicator to be in steady use. Call it for one that gets a window or a persistent
 * request, since their calls do not name it. */
void sct_community_add(MPI_Comm comm);

/* Counts a call that communicates, and gives the communicator's peers. */
SCT_ALWAYS_INLINE int sct_community_count(MPI_Comm comm) {
  struct sct_known_comm *known = sct_known_comm(comm);
  if (SCT_UNLIKELY(atomic_load_explicit(&known->calls, memory_order_relaxed) < SCT_STEADY_CALLS) &&
      ++known->calls == SCT_STEADY_CALLS)
    sct_community_add(comm);
  return known->peers;
}

#endif
