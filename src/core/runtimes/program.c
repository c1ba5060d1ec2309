#include "core/runtimes/program.h"

#include "base/guard.h"
#include "core/metrics/events.h"
#include "core/metrics/growth.h"
#include "core/metrics/rank_values.h"
#include "core/runtimes/call_log.h"
#include "core/runtimes/calls.h"
#include "core/runtimes/corrections.h"
#include "core/runtimes/observations.h"
#include "core/sampling/sampling.h"
#include "core/timers/lookup.h"
#include "core/timers/reset.h"
#include "core/timers/slow_path.h"
#include "core/timers/statements.h"
#include "sources/clock.h"

/* "(program)" on the thread that began it. It is on no stack: reports put it above all paths. */
static struct sct_slot *program;
static uint64_t program_began;

static void begin_program(bool backdated) {
  sct_registry.intercepted = true;
  sct_registry_changed();
  sct_threads_interrupt();
  struct sct_thread *self = sct_thread_self();
  if (!self) return;
  /* Now, so that a snapshot finds it even in the first call, which may hang. */
  sct_thread_use_metric(self, SCT_REGION_MPI_TIME);
  sct_thread_read_events(self);
  /* MPI may be started by another thread than the one that loaded the library. */
  if (program && program->thread != self) {
    SCT_STORE(program->sequence, 0);
    SCT_STORE(program->marked, false);
  }
  sct_growth_look(self);
  sct_rank_values_restart();
  sct_rank_state_set_main(self);
  if (!backdated) {
    SCT_LOCKED(&sct_registry_lock);
    sct_progress_restart();
  }
  sct_reset_slots(SCT_PROGRAM, sct_now());
  if (!backdated) {
    sct_sampling_restart();
    sct_tallies_reset(SCT_PROGRAM);
  }
  struct sct_slot_key key = {.timer = SCT_PROGRAM, .thread_number = SCT_SERIAL_PHASE};
  program = sct_slot_for(self, key, program && program->thread == self ? program : NULL);
  program_began = backdated ? sct_registry.started : sct_now();
  sct_own_slot_begin(program, program_began);
  if (program && backdated) SCT_STORE(program->paused_before, sct_registry.paused_at_start);
  sct_observations.program_running = true;
}

void sct_observe_program_begin(void) { begin_program(false); }

static bool has_timed(void) {
  SCT_EACH_THREAD (thread)
    if (SCT_LOAD(thread->has_timed)) return true;
  return false;
}

void sct_observe_program_restart(void) {
  bool timed = has_timed();
  /* A program that a script started under sct run has had its timers, but no "(program)" yet. */
  if (!timed || !program || program->thread != sct_hot.thread) begin_program(timed);
}

void sct_observe_program_started(const struct sct_operation_type *type, const void *caller,
                                 double seconds, double age) {
  SCT_GUARD;
  struct sct_thread *self = sct_hot.thread;
  if (!self || !program) return;
  double tick = sct_tick_length(), measured = (double)(sct_now() - program_began) * tick;
  sct_observations.unmeasured = age > measured ? age - measured : 0;
  if (!type || !has_timed() || sct_is_paused()) return;
  /* Only now is it known that the call counts. The same timers were open all through it. */
  enum sct_thread_state previous = sct_observe_enter(type->activity);
  self->entered -= (uint64_t)((seconds < measured ? seconds : measured) / tick);
  SCT_STORE(self->since, self->entered);
  sct_observe_leave_call(previous, type, 0, 0, caller);
}

void sct_observe_program_end(void) {
  sct_observations.program_running = false;
  sct_call_log_mark(true);
  if (!program) return;
  uint64_t now = sct_now();
  if (program->thread == sct_hot.thread) {
    sct_thread_read_events(program->thread);
    sct_thread_settle(program->thread, now);
    sct_rank_review(now);
    sct_book_awaited(program->thread);
  }
  sct_own_slot_end(program, now);
}

void sct_observe_program_clear(void) {
  program = NULL;
  sct_observations.program_running = false;
  sct_observations.unmeasured = 0;
  sct_observations.in_unmeasured_teams = 0;
}
