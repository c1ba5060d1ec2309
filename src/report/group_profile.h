/* The timers of a profile as one group of its ranks ran them. */
#ifndef SCT_REPORT_GROUP_PROFILE_H
#define SCT_REPORT_GROUP_PROFILE_H

#include "analysis/diagnosis/groups.h"

/* It borrows all but its paths and contexts from `profile`, so free only their `at`. */
struct sct_profile sct_profile_of_group(const struct sct_profile *profile,
                                        const struct sct_group *group);

#endif
