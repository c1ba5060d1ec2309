#include "core/runtimes/regions.h"

#include "core/runtimes/observations.h"
#include "core/runtimes/state_change.h"
#include "core/sampling/stacks.h"
#include "core/timers/lookup.h"
#include "core/timers/slot.h"
#include "core/timers/slow_path.h"

/* Teams of this size and larger ones count as the largest that there was. */
enum { HUGE_TEAM = 1024 };

static atomic_int largest = 1;
/* Every join writes to it, so it shares no cache line with what workers read. */
static _Alignas(128) _Atomic uint64_t ticks_by_size[HUGE_TEAM + 1];

static int index_of(int threads) { return threads < HUGE_TEAM ? threads : HUGE_TEAM; }

static void note_team_size(int threads, uint64_t ticks) {
  if (threads > SCT_LOAD(largest)) SCT_STORE(largest, threads);
  if (threads > 1) SCT_ADD(ticks_by_size[index_of(threads)], ticks);
}

int sct_largest_team(void) { return largest; }

int sct_usual_team(void) {
  int most = largest, size = index_of(most);
  uint64_t all = 0;
  for (int i = 2; i <= size; i++) all += SCT_LOAD(ticks_by_size[i]);
  for (uint64_t sum = 0; size > 2; size--)
    if ((sum += SCT_LOAD(ticks_by_size[size])) >= all - all / 2) break;
  return size == HUGE_TEAM ? most : size;
}

void sct_team_size_clear(void) {
  for (int size = index_of(largest); size > 1; size--) SCT_STORE(ticks_by_size[size], 0);
  largest = 1;
}

/* A region that was open at sct_reset_all is left out: its threads' times cannot be cut there. */
static bool began_before_reset(uint64_t forked) {
  return forked < SCT_LOAD(sct_registry.all_reset_at);
}

static void tally_region(struct sct_tally *tally, double ticks, int threads, double mpi_at_join) {
  if (threads > SCT_LOAD(tally->largest_team)) SCT_STORE(tally->largest_team, threads);
  SCT_ADD(tally->all[SCT_AMOUNT], ticks);
  SCT_ADD(tally->all[SCT_AMOUNT_OF_TEAM], ticks * threads);
  SCT_ADD(tally->all[SCT_MPI_AT_JOIN], mpi_at_join);
  SCT_ADD(tally->all[SCT_COUNT], 1);
}

/* The thread's totals must be settled at `now`. */
SCT_ALWAYS_INLINE void read_work(const struct sct_thread *self, uint64_t now,
                                 double work[SCT_TALLY_SUMS]) {
  work[SCT_WORK_MPI] = SCT_LOAD(self->totals[SCT_MPI_TIME]);
  work[SCT_WORK_OVERHEAD] = SCT_LOAD(self->totals[SCT_OPENMP_OVERHEAD_TIME]);
  work[SCT_WORK_GPU_WAIT] = SCT_LOAD(self->totals[SCT_GPU_WAIT]);
  work[SCT_WORK_USEFUL] = (double)((int64_t)(now - sct_registry.started) - sct_paused_ticks(now)) -
                          work[SCT_WORK_MPI] - work[SCT_WORK_OVERHEAD] - work[SCT_WORK_GPU_WAIT] -
                          SCT_LOAD(self->totals[SCT_OPENMP_WAIT]);
}

/* `delay` is the time since the fork. */
static void begin_work(struct sct_thread *self, const struct sct_parallel_region *region,
                       uint64_t now, int64_t delay) {
  struct sct_tally_key key = {region->timer, region->tally, .kind = SCT_WORK_TALLY};
  self->work.tally = region->tally ? sct_tally_for(&self->tallies, key) : NULL;
  self->work.forked = region->forked;
  read_work(self, now, self->work.began);
  if (delay > 0 && !sct_is_paused()) self->work.began[SCT_WORK_OVERHEAD] -= (double)delay;
}

static void end_work(struct sct_thread *self, uint64_t now) {
  struct sct_tally *tally = self->work.tally;
  self->work.tally = NULL;
  if (!tally || began_before_reset(self->work.forked)) return;
  double work[SCT_TALLY_SUMS];
  read_work(self, now, work);
  const double *began = self->work.began;
  if (work[SCT_WORK_USEFUL] > began[SCT_WORK_USEFUL])
    SCT_ADD(tally->all[SCT_WORK_USEFUL], work[SCT_WORK_USEFUL] - began[SCT_WORK_USEFUL]);
  SCT_ADD(tally->all[SCT_WORK_MPI], work[SCT_WORK_MPI] - began[SCT_WORK_MPI]);
  SCT_ADD(tally->all[SCT_WORK_OVERHEAD], work[SCT_WORK_OVERHEAD] - began[SCT_WORK_OVERHEAD]);
  SCT_ADD(tally->all[SCT_WORK_GPU_WAIT], work[SCT_WORK_GPU_WAIT] - began[SCT_WORK_GPU_WAIT]);
}

void sct_observe_region_fork(struct sct_parallel_region *region, const void *code,
                             const struct sct_region_call *call) {
  struct sct_thread *self = sct_observed_thread();
  /* Only the main thread has a serial phase for the team's time to count in. */
  if (!self || self->thread_number != SCT_SERIAL_PHASE) {
    *region =
        (struct sct_parallel_region){.forked = sct_now(), .fork_point = sct_stacks_note_fork(call)};
    return;
  }
  sct_book_awaited(self);
  *region = (struct sct_parallel_region){.timer = sct_thread_innermost(self),
                                         .opener = self,
                                         .forked = sct_change_state(self, SCT_STATE_OVERHEAD)};
  region->fork_point = sct_stacks_note_fork(call);
  struct sct_tally_key key = {region->timer, .place = code, .kind = SCT_REGION_TALLY};
  if (key.slot || SCT_LOAD(sct_observations.program_running))
    region->tally = sct_tally_for(&self->tallies, key);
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
    double mpi_at_join = SCT_LOAD(self->totals[SCT_MPI_TIME]) - mpi_before;
    mpi_at_join += (double)sct_correct_join(self, (int64_t)ticks, threads);
    if (region->tally && !began_before_reset(region->forked))
      tally_region(region->tally, (double)ticks, threads, mpi_at_join);
    note_team_size(threads, ticks);
  }
  sct_thread_add_measured(self, SCT_REGION_TIME, (double)ticks);
  sct_thread_add_measured(self, SCT_REGION_THREAD_TIME, (double)(ticks * (uint64_t)threads));
}

/* `last` has the slot that the thread used before, which nearly always is the one again. */
static inline struct sct_slot *own_slot(struct sct_thread *self, struct sct_slot **last,
                                        struct sct_slot_key key) {
  struct sct_slot *slot = *last;
  if (SCT_LIKELY(slot && slot->parent == key.parent && slot->thread_number == key.thread_number))
    return slot;
  slot = sct_slot_for(self, key, slot);
  if (slot) *last = slot;
  return slot;
}

static void begin_worker_slots(struct sct_thread *self, struct sct_slot *timer, uint64_t now) {
  struct sct_slot_key key = {.timer = SCT_PROGRAM, .thread_number = sct_thread_number(self)};
  struct sct_slot *whole = own_slot(self, &self->program_slot, key);
  key = (struct sct_slot_key){
      .parent = timer, .timer = SCT_WORKER, .thread_number = key.thread_number};
  struct sct_slot *part = timer ? own_slot(self, &self->worker_slot, key) : NULL;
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
  SCT_STORE(sct_own_stacks.region, region);
  struct sct_thread *self = region->opener ? sct_observed_thread() : NULL;
  if (!self) return;
  bool opener = region->opener == self;
  /* A worker's time starts at the fork, and what it took to get here is overhead. */
  if (!opener) begin_worker_slots(self, region->timer, first ? region->forked : sct_now());
  uint64_t now = opener ? sct_change_state(self, SCT_STATE_USEFUL) : sct_now();
  int64_t delay = first ? (int64_t)(now - region->forked) : 0;
  if (!opener) sct_activity_set_in_team(self, true, now);
  if (!opener) SCT_STORE(self->teams_timer, region->timer);
  if (delay > 0 && !opener) sct_thread_add(self, SCT_OPENMP_OVERHEAD_TIME, (double)delay);
  begin_work(self, region, now, delay);
}

void sct_observe_work_end(void) {
  SCT_STORE(sct_own_stacks.region, NULL);
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  SCT_STORE(self->teams_timer, NULL);
  bool opener = SCT_LOAD(self->in_region);
  if (opener)
    sct_change_state(self, SCT_STATE_WAITING);
  else if (self->thread_number != SCT_FIRST_PLAIN_THREAD)
    sct_worker_slots_end(self);
  end_work(self, SCT_LOAD(self->since));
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
