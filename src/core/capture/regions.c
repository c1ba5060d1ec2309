/* The OpenMP regions of a capture. */
#include "core/runtimes/regions.h"
#include "core/capture/state.h"
#include "core/runtimes/program.h"
#include "profile/pop_inputs.h"

#include <math.h>

static int64_t since_reset(const struct sct_region_entry *entry, enum sct_region_sum sum) {
  int64_t voided = SCT_LOAD(entry->voided[sum]);
  return SCT_LOAD(entry->all[sum]) - voided;
}

static double seconds(const struct sct_taking *taking, const struct sct_region_entry *entry,
                      enum sct_region_sum sum) {
  return entry ? (double)since_reset(entry, sum) * taking->tick : 0;
}

static struct sct_pop_inputs inputs_of(const struct sct_taking *taking,
                                       const struct sct_region_entry *region, int number) {
  double elapsed = seconds(taking, region, SCT_FORK_TO_JOIN),
         thread_time = seconds(taking, region, SCT_FORK_TO_JOIN_OF_TEAM);
  int cpus = sct_cpus_of_teams(taking->process, SCT_LOAD(region->team), elapsed, thread_time);
  if (cpus > SCT_LOAD(region->team)) cpus = SCT_LOAD(region->team);
  if (!cpus) return (struct sct_pop_inputs){0};
  double work_sum = 0, work_max = 0, gpu_wait = 0, overhead = 0,
         mpi = seconds(taking, region, SCT_MPI_AT_JOIN);
  SCT_EACH_THREAD (thread) {
    if (thread->thread_number >= cpus) continue;
    const struct sct_region_entry *work = sct_region_entry(thread, number);
    double own_wait = seconds(taking, work, SCT_WORK_GPU_WAIT),
           own_work = seconds(taking, work, SCT_WORK_USEFUL) + own_wait;
    gpu_wait += own_wait;
    work_sum += own_work;
    work_max = fmax(work_max, own_work);
    mpi += seconds(taking, work, SCT_WORK_MPI);
    overhead += seconds(taking, work, SCT_WORK_OVERHEAD);
  }
  double outside = fmax(0, cpus * elapsed - mpi);
  return (struct sct_pop_inputs){.cpus = cpus,
                                 .busiest_rank = taking->process->rank,
                                 .elapsed = elapsed,
                                 .useful_sum = fmax(0, fmin(work_sum, outside) - gpu_wait),
                                 .gpu_wait = gpu_wait,
                                 .useful_max = fmin(work_max, elapsed),
                                 .ideal = NAN,
                                 .instructions = NAN,
                                 .cycles = NAN,
                                 .outside_sum = outside,
                                 .outside_max = outside / cpus,
                                 /* The threads that its smaller teams left out. */
                                 .idle = fmax(0, cpus * elapsed - thread_time),
                                 .overhead = overhead};
}

static void take_region(struct sct_taking *taking, const struct sct_region_entry *entry,
                        int number) {
  int64_t forks = since_reset(entry, SCT_FORKS);
  if (forks <= 0) return;
  struct sct_detail region = {
      .kind = SCT_OPENMP_REGION, .rest = !entry->code, .calls = (uint64_t)forks};
  if (entry->code) {
    region.code = sct_taking_code_at(taking, (uintptr_t)entry->code, false);
    if (!sct_observations.misses_waits) region.pop_inputs = inputs_of(taking, entry, number);
  }
  sct_taking_add_detail(taking, sct_taking_path_around(taking, entry->slot), region,
                        seconds(taking, entry, SCT_FORK_TO_JOIN));
}

void sct_take_regions(struct sct_taking *taking) {
  SCT_EACH_THREAD (thread) {
    if (thread->thread_number != SCT_SERIAL_PHASE) continue;
    for (int number = 0; number < sct_stable_count(&thread->regions); number++)
      take_region(taking, sct_region_entry(thread, number), number);
  }
}
