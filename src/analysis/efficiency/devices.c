/* The efficiencies of a run's GPUs, as DLB's TALP defines them. doc/gpu.md has the formulas. */
#include "analysis/efficiency/efficiency.h"

#include "analysis/efficiency/figures.h"

#include <math.h>

const struct sct_device_factor_name sct_device_factor_names[SCT_DEVICE_FACTORS] = {
    [SCT_DEVICE_PARALLEL] = {"parallel", "Device parallel efficiency", ""},
    [SCT_DEVICE_LOAD_BALANCE] = {"load_balance", "Device load balance",
                                 "some devices have more work"},
    [SCT_DEVICE_COMMUNICATION] = {"communication", "Device communication",
                                  "copies are not hidden behind kernels"},
    [SCT_DEVICE_ORCHESTRATION] = {"orchestration", "Orchestration",
                                  "the device waits for the host"},
};

static void step(struct sct_device_efficiency *efficiency, enum sct_device_factor factor,
                 double from, double to) {
  efficiency->of[factor] = from > 0 ? to / from : NAN;
  efficiency->lost[factor] = from - to;
}

bool sct_has_all_gpu_records(const struct sct_profile *profile) {
  return !profile->run.no_gpu && !profile->run.gpu_dropped;
}

struct sct_device_efficiency sct_device_efficiency_of(const struct sct_profile *profile) {
  struct sct_device_efficiency efficiency = {0};
  double length = sct_run_length(profile), kernel_sum = 0, kernel_max = 0, active_max = 0;
  SCT_EACH (host, profile->hosts)
    SCT_EACH (device, host->devices) {
      if (!sct_has_all_gpu_records(profile)) break;
      /* The time of a device that ranks share is an estimate. */
      double active = fmin(device->active_time, length), kernel = fmin(device->kernel_time, active);
      efficiency.devices++;
      kernel_sum += kernel;
      kernel_max = fmax(kernel_max, kernel);
      active_max = fmax(active_max, active);
    }
  double kernel_mean = efficiency.devices ? kernel_sum / efficiency.devices : NAN;
  step(&efficiency, SCT_DEVICE_PARALLEL, length, kernel_mean);
  step(&efficiency, SCT_DEVICE_LOAD_BALANCE, kernel_max, kernel_mean);
  step(&efficiency, SCT_DEVICE_COMMUNICATION, active_max, kernel_max);
  step(&efficiency, SCT_DEVICE_ORCHESTRATION, length, active_max);
  return efficiency;
}
