/* Sums by class of rank, and by rank as a whole: see struct sct_rank_class. */
#ifndef SCT_PROFILE_RANK_CLASSES_H
#define SCT_PROFILE_RANK_CLASSES_H

#include "profile/own_time.h"

/* Adds a rank, whose `paths` are in their order, to its class and its host. */
void sct_fold_rank_class(struct sct_profile *profile, const struct sct_process *process,
                         const sct_rank_paths *paths, struct sct_host *host);

/* Adds the ranks of `rank_class` to the profile's class of that key, and returns its number. When
 * there are too many classes, they go to the one that is most alike. */
int sct_profile_add_rank_class(struct sct_profile *profile,
                               const struct sct_rank_class *rank_class);
/* Numbers the classes by their keys, so that the order in which ranks came makes no difference. */
void sct_sort_rank_classes(struct sct_profile *profile);
void sct_rank_class_add(struct sct_rank_class *into, const struct sct_rank_class *from);
void sct_path_add_class_times(struct sct_path *path, const struct sct_class_times *times);
void sct_class_times_add(struct sct_class_times *into, const struct sct_class_times *from);

void sct_rank_metrics_add(sct_rank_metrics *into, int metric, const struct sct_spread *ranks);
/* Empty if it was not measured. */
struct sct_spread sct_rank_metric(const sct_rank_metrics *metrics, int metric);

#endif
