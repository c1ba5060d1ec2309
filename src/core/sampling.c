#include "core/sampling.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "base/signal_stack.h"
#include "core/paused.h"
#include "core/reset.h"
#include "core/samples.h"
#include "sources/cpu_timer.h"

#include <errno.h>

static atomic_bool is_on, was_on;

static bool is_program_running(void) {
  SCT_EACH_SLOT (slot, &sct_registry.program)
    if (slot->thread_number == SCT_SERIAL_PHASE && sct_slot_is_running(slot)) return true;
  return false;
}

/* Between regions an OpenMP worker spins or sleeps with none of its slots running. */
static bool is_at_work(const struct sct_thread *self) {
  if (SCT_LOAD(self->state) != SCT_STATE_USEFUL || sct_is_paused() || sct_guarded) return false;
  if (SCT_LOAD(self->stacks[1].top) || SCT_LOAD(self->open_range)) return true;
  if (self->thread_number == SCT_SERIAL_PHASE && sct_thread_top(self)) return true;
  if (self->worker_slot && sct_slot_is_running(self->worker_slot)) return true;
  if (self->thread_number != SCT_SERIAL_PHASE)
    return self->program_slot && sct_slot_is_running(self->program_slot);
  return is_program_running();
}

static void take_sample(uintptr_t address, unsigned periods) {
  struct sct_thread *self = sct_hot.thread;
  struct sct_samples *table = self ? SCT_LOAD(self->samples) : NULL;
  if (table && is_at_work(self))
    sct_samples_add(table, address, sct_thread_innermost(self), periods);
}

void sct_sampling_begin_thread(struct sct_thread *self) {
  if (!is_on || self->is_sampled) return;
  SCT_GUARD;
  /* The thread's own stack may have no room for a handler. */
  sct_signal_stack_provide();
  if (!self->samples) self->samples = sct_samples_new();
  self->is_sampled =
      self->samples && sct_cpu_timer_create(&self->cpu_timer, SCT_SAMPLING_PERIOD_NS);
  if (self->is_sampled) return;
  sct_warn("some threads are not sampled, so functions have too little time: %s",
           errno == EAGAIN   ? "too few signals may be pending; raise ulimit -i"
           : errno == ENOMEM ? "memory ran out"
                             : "the system refuses a timer of CPU time; set SCT_SAMPLE=0");
}

void sct_sampling_end_thread(struct sct_thread *self) {
  if (!self->is_sampled) return;
  sct_cpu_timer_delete(self->cpu_timer);
  self->is_sampled = false;
  sct_cpu_timers_recover(); /* it may be ending because it was cancelled */
}

void sct_sampling_start(void) {
  if (!sct_cpu_timers_open(take_sample)) {
    sct_warn("SCT_SAMPLE is ignored, as sampling needs glibc on x86-64 or AArch64, and a libsct "
             "that was built without ThreadSanitizer");
    return;
  }
  sct_cpu_timers_recover();
  sct_signal_stacks_enable();
  sct_lock(&sct_registry_lock);
  is_on = was_on = true;
  if (sct_hot.thread) sct_sampling_begin_thread(sct_hot.thread);
  sct_unlock(&sct_registry_lock);
}

/* Also as a destructor, so that no timer outlives the tables that its samples go to. */
__attribute__((destructor)) static void stop(void) {
  if (!is_on) return;
  sct_lock(&sct_registry_lock);
  is_on = false;
  SCT_EACH_THREAD (thread) sct_sampling_end_thread(thread);
  sct_unlock(&sct_registry_lock);
  sct_cpu_timers_close();
}

void sct_sampling_clear(void) {
  stop();
  was_on = false;
  SCT_EACH_THREAD (thread) sct_samples_free(atomic_exchange(&thread->samples, NULL));
}

void sct_sampling_forked(void) {
  sct_cpu_timers_forked();
  is_on = was_on = false;
  SCT_EACH_THREAD (thread) thread->is_sampled = false;
}

bool sct_sampling_was_on(void) { return was_on; }

void sct_sampling_reset(int timer) {
  SCT_EACH_THREAD (thread) {
    struct sct_samples *table = thread->samples;
    for (int i = 0; table && i < table->count; i++) {
      struct sct_sample_entry *entry = &table->entries[i];
      if (!sct_reset_covers(timer, entry->slot)) continue;
      SCT_STORE(entry->voided.samples, SCT_LOAD(entry->all.samples));
      SCT_STORE(entry->voided.periods, SCT_LOAD(entry->all.periods));
    }
  }
}
