/* Calls that are long by plan, as the steps of a model in which radiation or output is due. They
 * show in two ways: a timer inside runs only in them, or calls of that length recur. */
#ifndef SCT_ANALYSIS_EFFICIENCY_PLANNED_H
#define SCT_ANALYSIS_EFFICIENCY_PLANNED_H

#include "profile/profile.h"

/* The seconds by which one of the path's slowest calls is longer than planned; 0 if the plan
 * explains it. `usual` is the median call. */
double sct_unplanned_time(const struct sct_profile *profile, const struct sct_path *path,
                          const struct sct_call *call, double usual);

#endif
