/* The efficiencies of a run's GPUs, as DLB's TALP defines them. doc/gpu.md has the formulas. */
#ifndef SCT_ANALYSIS_EFFICIENCY_DEVICES_H
#define SCT_ANALYSIS_EFFICIENCY_DEVICES_H

#include "profile/profile.h"

/* The first is the product of the others. */
enum sct_device_factor {
  SCT_DEVICE_PARALLEL,
  SCT_DEVICE_LOAD_BALANCE,
  SCT_DEVICE_COMMUNICATION,
  SCT_DEVICE_ORCHESTRATION,
  SCT_DEVICE_FACTORS
};

struct sct_device_factor_name {
  const char *key, *label, *meaning;
};
extern const struct sct_device_factor_name sct_device_factor_names[SCT_DEVICE_FACTORS];

struct sct_device_efficiency {
  int devices; /* if it is 0, none was measured and the rest means nothing */
  double of[SCT_DEVICE_FACTORS];
  double lost[SCT_DEVICE_FACTORS]; /* seconds of the mean device */
};

/* Where records are missing, a device only seems to idle, so there are no efficiencies. */
bool sct_has_all_gpu_records(const struct sct_profile *profile);
struct sct_device_efficiency sct_device_efficiency_of(const struct sct_profile *profile);

#endif
