/* Groups of ranks with different jobs: the executables of a coupled run, I/O servers, the members
 * of an ensemble. Balance means something only inside one. doc/diagnosis.md has the rules. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_GROUPS_H
#define SCT_ANALYSIS_DIAGNOSIS_GROUPS_H

#include "profile/profile.h"

struct sct_group {
  char *title;                   /* its executable, context or main timer; else "ranks 2-3" */
  bool named;                    /* the title is not just its ranks */
  struct sct_rank_class sum;     /* its ranks; sum.time.count is their number */
  double balance;                /* of its ranks' time outside MPI; NAN if that was not measured */
  struct sct_class_times *times; /* by path. Where it did not run one, time.count is 0 */
};
/* By their lowest rank. A job whose ranks all do the same has one. */
typedef SCT_ARRAY(struct sct_group) sct_groups;

sct_groups sct_groups_of(const struct sct_profile *profile);
/* For the diagnosis. Their times then differ from those that the efficiencies go by. */
void sct_count_formatting_as_io(const struct sct_profile *profile, sct_groups *groups);
void sct_groups_free(sct_groups *groups);

#endif
