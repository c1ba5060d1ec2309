/* Bringing the ranks' profiles to the root. Whatever fails on one rank, every message is still
 * sent and taken, so that no other rank is left waiting. */
#ifndef SCT_REDUCE_GATHER_H
#define SCT_REDUCE_GATHER_H

#include "profile/view.h"
#include "reduce/comm.h"

struct sct_gather {
  struct sct_comm *comm;
  struct sct_profile *profile;       /* this rank's, with `process` folded in */
  const struct sct_process *process; /* NULL if it could not be taken */
};

/* Collective: merges up a binomial tree, in O(log P) rounds. The root's profile is then the job's.
 */
void sct_gather_sums(const struct sct_gather *gather);

/* After that the root reads the ranks through this view, a few at a time, as often as it likes. */
struct sct_view sct_gather_view(struct sct_gather *gather);
/* Collective: the root says that it has finished, and the others answer it until then. */
void sct_gather_finish(const struct sct_gather *gather);

#endif
