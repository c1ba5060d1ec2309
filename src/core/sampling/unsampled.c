#include "core/sampling/unsampled.h"

#include "profile/details.h"
#include "sources/cpu_timer.h"
#include "sources/resources.h"

#include <math.h>
#include <stdatomic.h>

/* Of the CPU time. The kernel's ticks and its CPU clocks agree no better. */
static const double LEAST_SHARE = 0.01;

static _Atomic int64_t accounted;
/* While measuring, each holds its total less what counts. While paused, it holds what counts. */
static _Atomic int64_t cpu_meter, accounted_meter;
static atomic_bool is_paused;

void sct_unsampled_deduct(unsigned periods) {
  accounted += (int64_t)periods * SCT_SAMPLING_PERIOD_NS;
}

void sct_unsampled_restart(void) {
  cpu_meter = is_paused ? 0 : sct_cpu_time();
  accounted_meter = is_paused ? 0 : accounted;
}

void sct_unsampled_pause(bool paused) {
  if (paused == is_paused) return;
  cpu_meter = sct_cpu_time() - cpu_meter;
  accounted_meter = accounted - accounted_meter;
  is_paused = paused;
}

double sct_unsampled_seconds(void) {
  double cpu = (double)(is_paused ? cpu_meter : sct_cpu_time() - cpu_meter);
  double missing = cpu - (double)(is_paused ? accounted_meter : accounted - accounted_meter);
  double noise = (double)SCT_LEAST_SAMPLES * SCT_SAMPLING_PERIOD_NS;
  return missing > fmax(noise, LEAST_SHARE * cpu) ? 1e-9 * missing : 0;
}
