#include "core/life.h"

#include "core/gpu/gpu.h"
#include "core/metrics/events.h"
#include "core/metrics/rank_values.h"
#include "core/runtimes/program.h"
#include "core/runtimes/rank_state.h"
#include "core/runtimes/team_size.h"
#include "core/sampling/sampling.h"
#include "core/timers/nvtx.h"
#include "core/timers/ranges.h"
#include "core/timers/reset.h"
#include "core/timers/slow_path.h"

static void welcome(struct sct_thread *self) {
  sct_rank_state_begin_thread(self);
  sct_sampling_begin_thread(self);
}

static void stop_all(struct sct_thread *self) {
  sct_ranges_end_all(self);
  sct_stop_everything(self);
  sct_worker_slots_end(self);
  sct_rank_state_end_thread(self);
}

void sct_core_start(bool claim) {
  sct_threads_start(claim, welcome, stop_all);
  sct_rank_values_restart();
}

void sct_core_forked(void) {
  struct sct_thread *self = sct_hot.thread;
  bool was_main = self && self == sct_rank_state.main;
  sct_threads_forked();
  sct_rank_state_forked();
  if (self) sct_rank_state_begin_thread(self);
  if (was_main) sct_rank_state_set_main(self);
  sct_registry.under_sct_run = false;
  sct_reset_everything();
}

void sct_core_clear(void) {
  sct_nvtx_end_all();
  sct_sampling_clear();
  sct_gpu_clear();
  sct_counting_clear();
  if (sct_is_paused()) sct_rank_values_pause(false);
  sct_lock(&sct_registry_lock);
  sct_observer_clear();
  sct_team_size_clear();
  sct_rank_state_clear();
  sct_threads_clear();
  sct_registry_clear();
  sct_unlock(&sct_registry_lock);
}
