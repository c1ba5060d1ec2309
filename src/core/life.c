#include "core/life.h"

#include "core/metrics/growth.h"
#include "core/metrics/rank_values.h"
#include "core/modules.h"
#include "core/timers/reset.h"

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
  sct_lock(&sct_registry_lock);
  SCT_EACH_MODULE (module, clear) module->clear();
  sct_unlock(&sct_registry_lock);
}
