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
    SCT_EACH (part, path->parts) sct_ranking_add(&work, &part->work);
    if (work.all.count < profile->run.ranks) work.all.min = 0;
    if (work.all.max - work.all.min > most.all.max - most.all.min) most = work;
  }
  return most;
}

static bool lists(const struct sct_rank_list *list, int rank) {
  for (int i = 0; i < list->count; i++)
    if (list->at[i] == rank) return true;
  return false;
}

static int order_ranks(const void *left, const void *right) {
  return SCT_ORDER(*(const int *)left, *(const int *)right);
}

/* Those of `quick` whose extra work can account for the waiting. Extra work in one timer may be
 * made up for in another, so the busiest rank of the whole program must be among them. */
static struct sct_rank_list busy_ranks(const struct sct_profile *profile, double waited,
                                       const struct sct_finding *finding) {
  const struct sct_rank_list *quick = &finding->awaited;
  struct sct_rank_list busy = {0};
  int program = sct_profile_program(profile);
  struct sct_ranking work = most_uneven_work(profile);
  if (program < 0 || work.all.max - work.all.min < waited / 2) return busy;
  int named = sct_ranking_named(&work);
  for (int i = 0; i < named && work.most[i].time >= work.all.max - waited / 4; i++) {
    int rank = work.most[i].rank;
    if (busy.count < (int)SCT_LENGTH(busy.at) &&
        (quick->more ? !lists(&finding->waiting, rank) : lists(quick, rank)))
      busy.at[busy.count++] = rank;
    busy.more = i == named - 1 && work.all.count > named;
  }
  qsort(busy.at, (size_t)busy.count, sizeof *busy.at, order_ranks);
  bool confirmed = busy.more || lists(&busy, profile->paths.at[program].usage.busiest_rank);
  return confirmed ? busy : (struct sct_rank_list){0};
}

void sct_keep_late_ranks(const struct sct_profile *profile, const struct sct_candidate *candidate,
                         struct sct_finding *finding) {
  const struct sct_operation *operation = candidate->operation;
  if ((finding->awaited.count <= 1 && !finding->awaited.more) ||
      holds_up_all_ranks(profile, operation))
    return;
  /* A late rank that only receives a broadcast holds nobody up, and the root is not recorded. */
  finding->awaited = has_role(operation, "one2all")
                         ? (struct sct_rank_list){0}
                         : busy_ranks(profile, operation->time.max - candidate->reference, finding);
}
