/* Sums by kind of rank, and by rank as a whole: see struct sct_rank_kind. */
#ifndef SCT_PROFILE_KINDS_H
#define SCT_PROFILE_KINDS_H

#include "profile/process.h"

/* One rank's time on a path, with the children's. */
struct sct_rank_path {
  int path;
  double calls, time;
  double mpi, mpi_io, ideal_wait, io; /* `mpi` is NAN if the rank was not observed */
  bool beside_main; /* it ran in the parallel phase, where its calls need not hold the rank up */
  double useful;    /* of all its threads */
};
typedef SCT_ARRAY(struct sct_rank_path) sct_rank_paths;

struct sct_rank_path sct_rank_path_of(int path, const struct sct_path *sums);
/* Adds a rank, whose `paths` are in their order, to its kind and its host. */
void sct_fold_kind(struct sct_profile *profile, const struct sct_process *process,
                   const sct_rank_paths *paths, struct sct_host *host);

/* Adds the ranks of `kind` to the profile's kind of that key, and returns its number. When there
 * are too many kinds, they go to the one that is most alike. */
int sct_profile_add_kind(struct sct_profile *profile, const struct sct_rank_kind *kind);
/* Numbers the kinds by their keys, so that the order in which ranks came makes no difference. */
void sct_sort_kinds(struct sct_profile *profile);
void sct_kind_add(struct sct_rank_kind *into, const struct sct_rank_kind *from);
void sct_path_add_part(struct sct_path *path, const struct sct_path_part *part);
void sct_part_add(struct sct_path_part *into, const struct sct_path_part *from);

void sct_rank_metrics_add(sct_rank_metrics *into, int metric, const struct sct_spread *ranks);
/* Empty if it was not measured. */
struct sct_spread sct_rank_metric(const sct_rank_metrics *metrics, int metric);

/* The path whose time holds that of `path`, or -1. `program` is sct_profile_program(), which is
 * also around the timers of other contexts. */
static inline int sct_enclosing_path(const struct sct_profile *profile, int path, int program) {
  const struct sct_path *own = &profile->paths.at[path];
  return own->parent >= 0 || own->context == 0 ? own->parent : program;
}

#endif
