#include "core/observer.h"

#include "core/lookup.h"
#include "core/operations.h"
#include "core/readings.h"
#include "core/reset.h"
#include "core/slow_path.h"
#include "sources/clock.h"

struct sct_observations sct_observations;

/* "(program)" on the thread that began it. It is on no stack: reports put it above all paths. */
static struct sct_slot *program;

static struct sct_thread *observed_thread(void) {
  if (sct_hot.thread) return sct_hot.thread;
  return sct_registry.intercepted ? sct_thread_register() : NULL;
}

static void begin(struct sct_slot *slot, uint64_t now) {
  if (!slot || sct_slot_is_running(slot)) return;
  sct_carry_out_reset(slot);
  sct_readings_prepare(slot);
  sct_readings_begin(slot);
  sct_slot_begin(slot, SCT_LOAD(slot->sequence), now);
}

static void end(struct sct_slot *slot, uint64_t now) {
  if (!slot || !sct_slot_is_running(slot)) return;
  sct_carry_out_reset(slot);
  sct_readings_end(slot, 0);
  sct_slot_end(slot, SCT_LOAD(slot->sequence), now);
}

void sct_observe_program_begin(void) {
  sct_registry.intercepted = true;
  sct_registry_changed();
  sct_threads_interrupt();
  struct sct_thread *self = sct_thread_self();
  if (!self) return;
  sct_thread_start_counting(self);
  sct_totals_read_events(self);
  /* MPI may be started by another thread than the one that loaded the library. */
  if (program && program->thread != self) SCT_STORE(program->sequence, 0);
  sct_reset_slots(SCT_PROGRAM);
  struct sct_slot_key key = {.timer = SCT_PROGRAM, .lane = SCT_SERIAL_LANE};
  program = sct_slot_for(self, key, program && program->thread == self ? program : NULL);
  begin(program, sct_now());
  sct_observations.program_running = true;
}

void sct_observe_program_end(void) {
  sct_observations.program_running = false;
  if (!program) return;
  uint64_t now = sct_now();
  if (program->thread == sct_hot.thread) {
    sct_totals_read_events(program->thread);
    sct_totals_settle(program->thread, now);
  }
  end(program, now);
}

void sct_observe_unobserved(const char *why) { sct_observations.unobserved = why; }

void sct_observer_clear(void) {
  program = NULL;
  sct_observations.program_running = sct_observations.ideal = false;
  sct_observations.team = 0;
}

static inline uint64_t move_to(struct sct_thread *self, enum sct_thread_state state, uint64_t now) {
  sct_totals_settle(self, now);
  SCT_STORE(self->state, state);
  return now;
}

/* The events are read inside the time that is not useful, on both sides of it. */
static uint64_t change_state_slowly(struct sct_thread *self, enum sct_thread_state state) {
  bool was_useful = SCT_LOAD(self->state) == SCT_STATE_USEFUL;
  bool counts = SCT_LOAD(sct_counting_useful_work) && was_useful != (state == SCT_STATE_USEFUL);
  if (counts && !was_useful) sct_totals_read_events(self);
  uint64_t now = sct_now();
  if (counts && was_useful) sct_totals_read_events(self);
  return move_to(self, state, now);
}

static inline uint64_t change_state(struct sct_thread *self, enum sct_thread_state state) {
  bool plain = sct_clock == SCT_CLOCK_TSC && !SCT_LOAD(sct_counting_useful_work);
  return __builtin_expect(plain, 1) ? move_to(self, state, sct_counter())
                                    : change_state_slowly(self, state);
}

enum sct_thread_state sct_observe_enter(enum sct_thread_state state) {
  struct sct_thread *self = observed_thread();
  if (!self) return SCT_STATE_USEFUL;
  enum sct_thread_state previous = SCT_LOAD(self->state);
  self->entered = change_state(self, state);
  return previous;
}

void sct_observe_leave_call(enum sct_thread_state previous, const struct sct_operation_type *type,
                            uint64_t bytes, int peers) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  /* Before the clock is read, so that the lookup does not pass for useful time. */
  struct sct_operation_entry *entry = sct_operation_for(self, type, bytes, peers);
  int64_t ticks = (int64_t)(change_state(self, previous) - self->entered);
  if (!entry) return;
  SCT_ADD(entry->all.calls, 1);
  SCT_ADD(entry->all.bytes, bytes);
  SCT_ADD(entry->all.ticks, ticks > 0 ? (uint64_t)ticks : 0);
}

void sct_observe_region_fork(struct sct_region *region) {
  struct sct_thread *self = observed_thread();
  /* Only the main thread has a serial phase for the team's time to count in. */
  *region = (struct sct_region){0};
  if (!self || self->lane != SCT_SERIAL_LANE) return;
  *region = (struct sct_region){SCT_LOAD(self->stacks[0].top), self,
                                change_state(self, SCT_STATE_OVERHEAD)};
  SCT_STORE(self->in_region, true);
}

void sct_observe_region_join(const struct sct_region *region, int threads) {
  struct sct_thread *self = sct_hot.thread;
  if (!self || region->opener != self) return;
  uint64_t ticks = change_state(self, SCT_STATE_USEFUL) - region->forked;
  SCT_STORE(self->in_region, false);
  SCT_ADD(self->spent[SCT_IN_REGIONS], ticks);
  SCT_ADD(self->spent[SCT_REGION_THREADS], ticks * (uint64_t)threads);
  if (threads > SCT_LOAD(sct_observations.team)) SCT_STORE(sct_observations.team, threads);
}

static void begin_shares(struct sct_thread *self, struct sct_slot *timer, uint64_t now) {
  sct_thread_start_counting(self);
  struct sct_slot_key key = {.timer = SCT_PROGRAM, .lane = sct_thread_lane(self)};
  struct sct_slot *whole = sct_slot_for(self, key, self->program_share);
  if (whole) self->program_share = whole;
  key = (struct sct_slot_key){.parent = timer, .timer = SCT_SHARE, .lane = key.lane};
  struct sct_slot *part = timer ? sct_slot_for(self, key, self->share) : NULL;
  if (part) self->share = part;
  /* What was counted while the thread had no work belongs to no timer, and was not useful. */
  SCT_STORE(self->state, SCT_STATE_WAITING);
  sct_totals_read_events(self);
  SCT_STORE(self->state, SCT_STATE_USEFUL);
  if (SCT_LOAD(sct_observations.program_running)) begin(whole, now);
  begin(part, now);
}

void sct_shares_end(struct sct_thread *self) {
  if (!self->program_share) return;
  uint64_t now = sct_now();
  sct_totals_read_events(self);
  sct_totals_settle(self, now);
  end(self->share, now);
  end(self->program_share, now);
}

void sct_observe_work_begin(const struct sct_region *region, bool first) {
  struct sct_thread *self = region->opener ? observed_thread() : NULL;
  if (!self) return;
  if (region->opener == self) {
    change_state(self, SCT_STATE_USEFUL);
    return;
  }
  /* A worker's time starts at the fork, and what it took to get here is overhead. */
  begin_shares(self, region->timer, first ? region->forked : sct_now());
  int64_t delay = first ? (int64_t)(sct_now() - region->forked) : 0;
  if (delay > 0) SCT_ADD(self->spent[SCT_OVERHEAD], (uint64_t)delay);
}

void sct_observe_work_end(void) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  if (SCT_LOAD(self->in_region))
    change_state(self, SCT_STATE_WAITING);
  else if (self->lane != SCT_FIRST_OTHER_LANE)
    sct_shares_end(self);
}

void sct_observe_thread_begin(void) {
  struct sct_thread *self = observed_thread();
  if (self) begin_shares(self, NULL, sct_now());
}
