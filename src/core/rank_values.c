#include "core/rank_values.h"

#include "sources/resources.h"

#include <stdatomic.h>

/* A total of the kernel's, of which only some stretches count. */
struct meter {
  _Atomic int64_t origin; /* while measuring, the total less what counts */
  _Atomic int64_t held;   /* while paused, what counts */
};

static struct meter ran, waited;
static atomic_bool is_paused;

/* A total can fall, when a thread ends that libsct has never seen. */
static int64_t reading(const struct meter *meter, int64_t total) {
  int64_t counted = is_paused ? meter->held : total - meter->origin;
  return counted > 0 ? counted : 0;
}

static void set(struct meter *meter, int64_t total, int64_t counted) {
  meter->held = counted;
  meter->origin = total - counted;
}

void sct_rank_values_restart(void) {
  struct sct_core_times now = sct_core_times(NULL, NULL);
  set(&ran, now.ran, 0);
  set(&waited, now.waited, 0);
}

void sct_rank_values_pause(bool paused) {
  struct sct_core_times now = sct_core_times(NULL, NULL);
  set(&ran, now.ran, reading(&ran, now.ran));
  set(&waited, now.waited, reading(&waited, now.waited));
  is_paused = paused;
}

static void add(const struct sct_profile *profile, struct sct_process *process, int metric,
                double amount) {
  struct sct_value value = sct_value_of(metric, amount);
  sct_values_add(&profile->metrics, &process->values, &value);
}

static void take_cpu(int cpu, void *cpus) { sct_set_add(cpus, cpu, cpu); }

void sct_rank_values_capture(const struct sct_profile *profile, struct sct_process *process) {
  struct sct_core_times now = sct_core_times(take_cpu, &process->cpus);
  add(profile, process, SCT_CPU_TIME, (double)reading(&ran, now.ran) / 1e9);
  if (now.waited >= 0)
    add(profile, process, SCT_CORE_WAIT, (double)reading(&waited, now.waited) / 1e9);
  int64_t peak = sct_peak_memory();
  if (peak >= 0) add(profile, process, SCT_PEAK_MEMORY, (double)peak);
}
