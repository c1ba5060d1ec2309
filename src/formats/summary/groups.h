/* A profile as the summary shows it when its ranks have different jobs. */
#ifndef SCT_FORMATS_SUMMARY_GROUPS_H
#define SCT_FORMATS_SUMMARY_GROUPS_H

#include "analysis/diagnosis/groups.h"

/* Each of these borrows from `profile`. Free it with sct_borrowed_free. */

/* The timers as one group ran them, with the operations that only it called. */
struct sct_profile sct_profile_of_group(const struct sct_profile *profile,
                                        const struct sct_group *group);
/* Of the operations, only those that several groups called in one timer. */
struct sct_profile sct_profile_between_groups(const struct sct_profile *profile,
                                              const sct_groups *groups);
/* Without the histories and efficiencies that mix the timers of several groups. */
struct sct_profile sct_profile_unmixed(const struct sct_profile *profile, const sct_groups *groups);

void sct_borrowed_free(struct sct_profile *borrowed);

/* A line with its title, ranks, time and balance; to be freed. */
char *sct_group_heading(const struct sct_group *group);

#endif
