/* Bringing the ranks' profiles to the root. Whatever fails on one rank, every message is still
 * sent and taken, so that no other rank is left waiting. A rank is in the report with both its
 * sums and its detail, or with neither: writers size their arrays by the one and fill them from the
 * other. */
#ifndef SCT_SESSION_GATHER_GATHER_H
#define SCT_SESSION_GATHER_GATHER_H

#include "profile/view.h"
#include "session/gather/comm.h"

struct sct_gather {
  struct sct_comm *comm;
  bool renumbered; /* the ranks in the profile are not those of `comm` */
  /* Fills in the two below, which are empty. False, with both empty again, if memory ran out. */
  bool (*take)(struct sct_gather *gather);
  void *source;               /* for `take` */
  struct sct_profile profile; /* this rank's, with `process` folded in */
  struct sct_process process;
  /* The rest starts as zeros. */
  bool counted;     /* this rank's figures have reached the root */
  sct_bytes detail; /* `process`, packed ahead so that sending it cannot fail */
};

/* Collective: merges up a binomial tree, in O(log P) rounds. The root's profile is then the job's.
 * False on all ranks if memory ran out, so that some are not counted. */
bool sct_gather_sums(struct sct_gather *gather);

/* Collective, once the root has named the code: see profile/function_parts.h. O(log P) too. */
void sct_gather_function_parts(struct sct_gather *gather);

/* After that the root reads the ranks through this view, a few at a time, as often as it likes. */
struct sct_view sct_gather_view(struct sct_gather *gather);
/* Collective: the root says that it has finished, and the others answer it until then.
 * Frees what the gather holds. */
void sct_gather_finish(struct sct_gather *gather);

#endif
