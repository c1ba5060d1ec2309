#include "core/runtimes/program.h"

#include "base/guard.h"
#include "core/metrics/events.h"
#include "core/metrics/growth.h"
#include "core/metrics/rank_values.h"
#include "core/runtimes/calls.h"
#include "core/runtimes/corrections.h"
#include "core/runtimes/regions.h"
#include "core/runtimes/state_change.h"
#include "core/runtimes/team_size.h"
#include "core/timers/activity.h"
#include "core/timers/lookup.h"
#include "core/timers/own_slots.h"
#include "core/timers/reset.h"
#include "core/timers/statements.h"
#include "core/timers/tallies.h"
#include "sources/clock.h"

struct sct_observations sct_observations;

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
    sct_lock(&sct_registry_lock);
    sct_progress_restart();
    sct_unlock(&sct_registry_lock);
  }
  sct_reset_slots(SCT_PROGRAM, sct_now());
  if (!backdated) sct_reset_details(SCT_PROGRAM);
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

void sct_observe_unobserved(const char *why) { sct_observations.unobserved = why; }

void sct_observe_missed_waits(const char *why) {
  sct_observations.misses_waits = true;
  sct_observe_unobserved(why);
}

void sct_observer_clear(void) {
  program = NULL;
  sct_observations.program_running = sct_observations.ideal = false;
  sct_observations.unmeasured = 0;
  sct_observations.in_unmeasured_teams = 0;
}

void sct_observe_community(int lowest, int size) {
  sct_observations.community = lowest;
  sct_observations.community_size = size;
}

void sct_observe_region_fork(struct sct_parallel_region *region, const void *code) {
  struct sct_thread *self = sct_observed_thread();
  /* Only the main thread has a serial phase for the team's time to count in. */
  if (!self || self->thread_number != SCT_SERIAL_PHASE) {
    *region = (struct sct_parallel_region){.forked = sct_now()};
    return;
  }
  sct_book_awaited(self);
  *region = (struct sct_parallel_region){SCT_LOAD(self->stacks[0].top), self,
                                         sct_change_state(self, SCT_STATE_OVERHEAD), SCT_NO_REGION};
  const struct sct_slot *innermost = sct_thread_innermost(self);
  if (innermost || SCT_LOAD(sct_observations.program_running))
    region->number = sct_region_number(self, innermost, code);
  self->paused_at_fork = SCT_LOAD(self->paused_before);
  SCT_STORE(self->in_region, true);
  sct_activity_set_in_team(self, true, region->forked);
}

void sct_observe_region_join(const struct sct_parallel_region *region, int threads) {
  struct sct_thread *self = sct_hot.thread;
  if (!region->opener && threads > 1 && !sct_is_paused())
    sct_observations.in_unmeasured_teams += sct_now() - region->forked;
  if (!self || region->opener != self) return;
  /* Its own wait for a teammate in MPI comes after its part of the region. */
  double mpi_before = SCT_LOAD(self->totals[SCT_MPI_TIME]);
  uint64_t now = sct_change_state(self, SCT_STATE_USEFUL), ticks = now - region->forked;
  ticks -= (uint64_t)(SCT_LOAD(self->paused_before) - self->paused_at_fork);
  ticks = (int64_t)ticks < 0 ? 0 : (uint64_t)sct_ticks_since_reset((int64_t)ticks, now);
  SCT_STORE(self->in_region, false);
  sct_activity_set_in_team(self, false, now);
  if (ticks || !sct_is_paused()) {
    sct_region_count(self, sct_region_since_reset(region), ticks, threads,
                     (int64_t)(SCT_LOAD(self->totals[SCT_MPI_TIME]) - mpi_before) +
                         sct_correct_join(self, (int64_t)ticks, threads));
    sct_team_size_note(threads, ticks);
  }
  sct_thread_add_measured(self, SCT_REGION_TIME, (double)ticks);
  sct_thread_add_measured(self, SCT_REGION_THREAD_TIME, (double)(ticks * (uint64_t)threads));
}

static void begin_worker_slots(struct sct_thread *self, struct sct_slot *timer, uint64_t now) {
  struct sct_slot_key key = {.timer = SCT_PROGRAM, .thread_number = sct_thread_number(self)};
  struct sct_slot *whole = sct_slot_for(self, key, self->program_slot);
  if (whole) self->program_slot = whole;
  key = (struct sct_slot_key){
      .parent = timer, .timer = SCT_WORKER, .thread_number = key.thread_number};
  struct sct_slot *part = timer ? sct_slot_for(self, key, self->worker_slot) : NULL;
  if (part) self->worker_slot = part;
  /* What was counted while the thread had no work belongs to no timer, and was not useful. */
  SCT_STORE(self->state, SCT_STATE_WAITING);
  sct_thread_read_events(self);
  SCT_STORE(self->state, SCT_STATE_USEFUL);
  if (SCT_LOAD(sct_observations.program_running)) sct_own_slot_begin(whole, now);
  sct_own_slot_begin(part, now);
}

void sct_worker_slots_end(struct sct_thread *self) {
  if (!self->program_slot) return;
  uint64_t now = sct_now();
  sct_thread_read_events(self);
  sct_thread_settle(self, now);
  sct_own_slot_end(self->worker_slot, now);
  sct_own_slot_end(self->program_slot, now);
}

void sct_observe_work_begin(const struct sct_parallel_region *region, bool first) {
  struct sct_thread *self = region->opener ? sct_observed_thread() : NULL;
  if (!self) return;
  bool opener = region->opener == self;
  /* A worker's time starts at the fork, and what it took to get here is overhead. */
  if (!opener) begin_worker_slots(self, region->timer, first ? region->forked : sct_now());
  uint64_t now = opener ? sct_change_state(self, SCT_STATE_USEFUL) : sct_now();
  int64_t delay = first ? (int64_t)(now - region->forked) : 0;
  if (!opener) sct_activity_set_in_team(self, true, now);
  if (delay > 0 && !opener) sct_thread_add(self, SCT_OPENMP_OVERHEAD_TIME, (double)delay);
  sct_region_work_begin(self, region, now, delay);
}

void sct_observe_work_end(void) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  bool opener = SCT_LOAD(self->in_region);
  if (opener)
    sct_change_state(self, SCT_STATE_WAITING);
  else if (self->thread_number != SCT_FIRST_PLAIN_THREAD)
    sct_worker_slots_end(self);
  sct_region_work_end(self, SCT_LOAD(self->since));
  if (!opener && self->activity.in_team)
    sct_activity_set_in_team(self, false,
                             self->thread_number == SCT_FIRST_PLAIN_THREAD ? sct_now()
                                                                           : SCT_LOAD(self->since));
}

void sct_observe_thread_begin(bool works_with_caller) {
  struct sct_thread *self = sct_observed_thread();
  if (!self) return;
  if (works_with_caller) sct_rank_state_leave_out(self);
  begin_worker_slots(self, NULL, sct_now());
}

static bool is_metric(int metric) { return metric >= 0 && metric < sct_registry_metric_count(); }

void sct_observe_count(int metric, double amount) {
  struct sct_thread *self = sct_active_thread();
  if (self && is_metric(metric))
    sct_thread_add(self, metric, sct_is_in_ticks(metric) ? amount / sct_tick_length() : amount);
}

const void *sct_observe_open_timer(void) {
  struct sct_thread *self = sct_active_thread();
  return self ? sct_thread_innermost(self) : NULL;
}

void sct_observe_book(const void *timer, int metric, double amount) {
  struct sct_thread *self = sct_active_thread();
  if (!self || !is_metric(metric) || sct_is_paused()) return;
  for (const struct sct_slot *open = timer; open; open = open->parent)
    sct_operations_book(self, open, metric, amount);
  sct_operations_book(self, NULL, metric, amount);
}
