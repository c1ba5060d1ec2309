#include "core/runtimes/regions.h"

#include "base/diagnostics.h"
#include "core/timers/paused.h"
#include "core/timers/reset.h"

static void warn_of_memory(void) {
  sct_warn("memory ran out, so some OpenMP regions are incomplete; their time still counts");
}

int sct_region_number(struct sct_thread *self, const struct sct_slot *slot, const void *code) {
  int number = sct_map_get(&self->region_by_key, (uintptr_t)slot, (uintptr_t)code);
  if (number < 0 && sct_stable_count(&self->regions) >= SCT_MOST_REGIONS) {
    code = NULL;
    number = sct_map_get(&self->region_by_key, (uintptr_t)slot, 0);
  }
  if (number >= 0) return number;
  struct sct_region_entry *entry = sct_stable_next(&self->regions, sizeof *entry);
  number = sct_stable_count(&self->regions);
  if (!entry || !sct_map_try_put(&self->region_by_key, (uintptr_t)slot, (uintptr_t)code, number)) {
    warn_of_memory();
    return SCT_NO_REGION;
  }
  entry->slot = slot;
  entry->code = code;
  return sct_stable_publish(&self->regions);
}

void sct_region_count(struct sct_thread *self, int number, uint64_t ticks, int threads,
                      int64_t mpi_at_join) {
  struct sct_region_entry *entry = sct_region_entry(self, number);
  if (!entry) return;
  if (threads > SCT_LOAD(entry->team)) SCT_STORE(entry->team, threads);
  SCT_ADD(entry->all[SCT_FORK_TO_JOIN], (int64_t)ticks);
  SCT_ADD(entry->all[SCT_FORK_TO_JOIN_OF_TEAM], (int64_t)ticks * threads);
  SCT_ADD(entry->all[SCT_MPI_AT_JOIN], mpi_at_join);
  SCT_ADD(entry->all[SCT_FORKS], 1);
}

static struct sct_region_work totals_at(const struct sct_thread *self, uint64_t now) {
  int64_t mpi = (int64_t)SCT_LOAD(self->totals[SCT_MPI_TIME]),
          overhead = (int64_t)SCT_LOAD(self->totals[SCT_OPENMP_OVERHEAD_TIME]),
          waiting = (int64_t)SCT_LOAD(self->totals[SCT_OPENMP_WAIT]),
          gpu_wait = (int64_t)SCT_LOAD(self->totals[SCT_GPU_WAIT]);
  return (struct sct_region_work){.useful = (int64_t)now - sct_paused_ticks(now) - mpi - overhead -
                                            waiting - gpu_wait,
                                  .mpi = mpi,
                                  .overhead = overhead,
                                  .gpu_wait = gpu_wait};
}

void sct_region_work_begin(struct sct_thread *self, const struct sct_parallel_region *region,
                           uint64_t now, int64_t delay) {
  int number = region->number;
  while (sct_stable_count(&self->regions) <= number) {
    if (!sct_stable_next(&self->regions, sizeof(struct sct_region_entry))) {
      warn_of_memory();
      break;
    }
    sct_stable_publish(&self->regions);
  }
  self->work = totals_at(self, now);
  self->work.entry = sct_region_entry(self, number);
  self->work.forked = region->forked;
  if (delay > 0 && !sct_is_paused()) self->work.overhead -= delay;
}

void sct_region_work_end(struct sct_thread *self, uint64_t now) {
  struct sct_region_entry *entry = self->work.entry;
  self->work.entry = NULL;
  if (!entry || self->work.forked < SCT_LOAD(sct_registry.all_reset_at)) return;
  struct sct_region_work end = totals_at(self, now);
  if (end.useful > self->work.useful)
    SCT_ADD(entry->all[SCT_WORK_USEFUL], end.useful - self->work.useful);
  SCT_ADD(entry->all[SCT_WORK_MPI], end.mpi - self->work.mpi);
  SCT_ADD(entry->all[SCT_WORK_OVERHEAD], end.overhead - self->work.overhead);
  SCT_ADD(entry->all[SCT_WORK_GPU_WAIT], end.gpu_wait - self->work.gpu_wait);
}

static void void_region(int number) {
  SCT_EACH_THREAD (thread) {
    struct sct_region_entry *entry = sct_region_entry(thread, number);
    if (!entry) continue;
    SCT_STORE(entry->team, 0);
    for (int sum = 0; sum < SCT_REGION_SUMS; sum++)
      SCT_STORE(entry->voided[sum], SCT_LOAD(entry->all[sum]));
  }
}

void sct_regions_reset(int timer) {
  SCT_EACH_THREAD (thread) {
    if (thread->thread_number != SCT_SERIAL_PHASE) continue;
    for (int number = 0; number < sct_stable_count(&thread->regions); number++)
      if (sct_reset_covers(timer, sct_region_entry(thread, number)->slot)) void_region(number);
  }
}
