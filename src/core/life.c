#include "core/life.h"

#include "base/guard.h"
#include "core/gpu/clock.h"
#include "core/metrics/events.h"
#include "core/metrics/growth.h"
#include "core/metrics/rank_values.h"
#include "core/modules.h"
#include "core/runtimes/call_log.h"
#include "core/runtimes/rank_state.h"
#include "core/sampling/sampling.h"
#include "core/timers/reset.h"
#include "sources/clock.h"

static void begin_thread(struct sct_thread *self) {
  SCT_EACH_MODULE (module, begin_thread) module->begin_thread(self);
}

static void end_thread(void *unused) {
  (void)unused;
  sct_lock(&sct_registry_lock);
  struct sct_thread *self = sct_hot.thread;
  if (self) {
    SCT_EACH_MODULE (module, end_thread) module->end_thread(self);
    sct_thread_detach(self);
  }
  sct_unlock(&sct_registry_lock);
  SCT_EACH_MODULE (module, release_thread) module->release_thread();
}

void sct_core_start(bool claim) {
  sct_threads_start(claim, begin_thread, end_thread);
  sct_rank_values_restart();
}

void sct_core_reset(void) {
  sct_growth_look(sct_hot.thread);
  sct_call_log_cut();
  SCT_EACH_MODULE (module, reset) module->reset();
  sct_reset_timers();
}

void sct_core_forked(void) {
  SCT_EACH_MODULE (module, forked) module->forked();
  sct_registry.under_sct_run = false;
  if (sct_registry.life == SCT_ACTIVE) sct_core_reset();
}

void sct_core_clear(void) {
  SCT_EACH_MODULE (module, stop) module->stop();
  SCT_LOCKED(&sct_registry_lock);
  SCT_EACH_MODULE (module, clear) module->clear();
}

/* What has grown unannounced counts before a pause, and is dropped before its end. */
static void bring_totals_up_to_date(struct sct_thread *self) {
  if (self->reads_events) sct_thread_read_events(self);
  sct_growth_look(self);
}

void sct_set_paused(bool paused) {
  SCT_GUARD;
  if (sct_registry.life != SCT_ACTIVE) return;
  struct sct_thread *self = sct_hot.thread;
  if (paused != sct_is_paused()) sct_call_log_cut();
  SCT_LOCKED(&sct_registry_lock);
  if (paused == sct_is_paused()) return;
  if (self) bring_totals_up_to_date(self);
  if (!paused) sct_rank_values_pause(false);
  uint64_t now = sct_now(), before = (uint64_t)sct_paused_ticks(now);
  sct_rank_review(now);
  sct_registry.pause = paused ? 2 * (now - before) + 1 : 2 * before;
  sct_gpu_clock_note_pause(now);
  sct_registry_changed();
  sct_unsampled_pause(paused);
  if (paused) sct_rank_values_pause(true);
  if (self) {
    self->growth.pause = sct_registry.pause;
    self->events_read_at = now;
    self->paused_at_events_read = (int64_t)before;
  }
}
