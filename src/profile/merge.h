/* Joining profiles. Ranks differ in their timers and their order, so all is matched by name. */
#ifndef SCT_PROFILE_MERGE_H
#define SCT_PROFILE_MERGE_H

#include "profile/process.h"

/* Adds a profile of other ranks. The sums do not depend on the order of merging; the name of the
 * default context, the attributes and the facts of the run are `into`'s where it has them. */
void sct_profile_merge(struct sct_profile *into, const struct sct_profile *from);

/* The part of that which needs no ranks to have been folded in. */
void sct_merge_facts(struct sct_profile *into, const struct sct_profile *from);

/* Adds the sums of other ranks, which are in the terms of the same profile. */
void sct_path_add(const struct sct_profile *profile, struct sct_path *into,
                  const struct sct_path *from);
void sct_context_add(struct sct_context *into, const struct sct_context *from);

/* What sct_process_copy takes. */
struct sct_copy {
  int context;   /* of the source, or -1 for all */
  bool may_grow; /* if not, what the target has no path or metric for is left out */
};

/* Fills the empty `copy` with `process` of the profile `from`, in the terms of `into`. */
void sct_process_copy(struct sct_profile *into, struct sct_process *copy,
                      const struct sct_profile *from, const struct sct_process *process,
                      struct sct_copy what);

#endif
