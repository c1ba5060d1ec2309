/* Which ranks were late, where little time in an operation does not show it. In a reduction only
 * the root waits, and a receiver waits only for its sender, so there the work must tell. */
#include "analysis/diagnosis/judgement.h"

#include <string.h>

static bool has_role(const struct sct_operation *operation, const char *role) {
  return operation->role && strcmp(operation->role, role) == 0;
}

static bool holds_up_all_ranks(const struct sct_profile *profile,
                               const struct sct_operation *operation) {
  bool all = operation->time.count == profile->run.ranks &&
             (has_role(operation, "barrier") || has_role(operation, "all2all"));
  SCT_EACH (bin, operation->bins)
    all &= !bin->peers_class || sct_class_limit(bin->peers_class) >= profile->run.ranks;
  return all;
}

/* The ranks' own work in the timer where they differ most. */
static struct sct_ranking most_uneven_work(const struct sct_profile *profile) {
  struct sct_ranking most = {0};
  SCT_EACH (path, profile->paths) {
    struct sct_ranking work = {0};
    SCT_EACH (times, path->class_times) sct_ranking_add(&work, &times->work);
    if (work.all.count < profile->run.ranks) work.all.min = 0;
    if (work.all.max - work.all.min > most.all.max - most.all.min) most = work;
  }
  return most;
}

/* The ranks whose extra work can account for the waiting. Extra work in one timer may be made up
 * for in another, so the busiest rank of the whole program must be among them. */
static struct sct_named_ranks busy_ranks(const struct sct_profile *profile, double waited,
                                         const struct sct_finding *finding) {
  struct sct_named_ranks busy = {0};
  int program = sct_profile_program(profile);
  struct sct_ranking work = most_uneven_work(profile);
  if (program < 0 || work.all.max - work.all.min < waited / 2) return busy;
  for (int i = 0; i < work.most.count && work.most.at[i].time >= work.all.max - waited / 4; i++) {
    int rank = work.most.at[i].rank;
    if (!sct_set_has(&finding->waiting.set, rank)) sct_set_add(&busy.set, rank, rank);
    busy.more = i == work.most.count - 1 && work.all.count > work.most.count;
  }
  if (!finding->awaited.more) sct_set_intersect(&busy.set, &finding->awaited.set);
  if (!busy.more && !sct_set_has(&busy.set, profile->paths.at[program].pop_inputs.busiest_rank))
    busy.set.count = 0;
  return busy;
}

void sct_keep_late_ranks(const struct sct_profile *profile, const struct sct_candidate *candidate,
                         struct sct_finding *finding) {
  const struct sct_operation *operation = candidate->operation;
  if ((sct_set_size(&finding->awaited.set) <= 1 && !finding->awaited.more) ||
      holds_up_all_ranks(profile, operation))
    return;
  struct sct_named_ranks late = {0};
  /* A late rank that only receives a broadcast holds nobody up, and the root is not recorded. */
  if (!has_role(operation, "one2all"))
    late = busy_ranks(profile, operation->time.max - candidate->reference, finding);
  free(finding->awaited.set.at);
  finding->awaited = late;
}
