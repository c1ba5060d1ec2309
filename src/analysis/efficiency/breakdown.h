/* Where the mean CPU's time goes, in parts that add up to the run. doc/reports.md has the rules. */
#ifndef SCT_ANALYSIS_EFFICIENCY_BREAKDOWN_H
#define SCT_ANALYSIS_EFFICIENCY_BREAKDOWN_H

#include "profile/profile.h"

enum sct_time_use {
  SCT_COMPUTING,
  SCT_DOING_IO,
  SCT_WAITING_FOR_RANKS,
  SCT_MOVING_DATA,
  SCT_WAITING_OR_MOVING_DATA, /* what only the replay could share out between those two */
  SCT_WAITING_FOR_THREADS,
  SCT_WAITING_FOR_GPU,
  SCT_WAITING_FOR_CORE,
  SCT_TIME_USES
};

struct sct_time_use_name {
  const char *key, *label;
};
extern const struct sct_time_use_name sct_time_use_names[SCT_TIME_USES];

struct sct_breakdown {
  double whole; /* 0 if the run was not intercepted, or only a part of it is shown */
  double seconds[SCT_TIME_USES];
};

struct sct_breakdown sct_breakdown_of(const struct sct_profile *profile);

#endif
