/* Nearly every wrapped call takes a thread from useful work into MPI and back, from a call site
 * that it has used before. Each end has a short way for that. */
#include "core/runtimes/calls.h"

#include "base/likely.h"
#include "core/metrics/totals.h"
#include "core/runtimes/call_log.h"
#include "core/runtimes/observations.h"
#include "core/runtimes/state_change.h"
#include "core/sampling/stacks.h"
#include "core/timers/history.h"

__attribute__((noinline)) static enum sct_thread_state enter_slowly(enum sct_thread_state state) {
  struct sct_thread *self = sct_observed_thread();
  if (!self) return SCT_STATE_USEFUL;
  enum sct_thread_state previous = SCT_LOAD(self->state);
  self->entered = sct_change_state(self, state);
  /* Marks the open timers now, in time that is not useful anyway. */
  if (state != SCT_STATE_USEFUL) sct_thread_add(self, sct_metric_of_state(state), 0);
  if (state == SCT_STATE_MPI && sct_rank_has_threads())
    sct_correct_before_mpi(self, self->entered, false);
  return previous;
}

/* Whether the thread goes from useful work into MPI, or back, with nothing else to see to. */
static inline bool takes_short_way(const struct sct_thread *self, enum sct_thread_state from) {
  return SCT_LIKELY(sct_state_change_reads_only_counter()) &&
         SCT_LIKELY(SCT_LOAD(self->state) == from) && SCT_LIKELY(self->uses[SCT_MPI_TIME]) &&
         SCT_LIKELY(!sct_readings_has_unmarked(self));
}

__attribute__((noinline)) static enum sct_thread_state
enter_among_threads(struct sct_thread *self) {
  sct_correct_before_mpi(self, self->entered, false);
  return SCT_STATE_USEFUL;
}

enum sct_thread_state sct_observe_enter(enum sct_thread_state state) {
  struct sct_thread *self = sct_hot.thread;
  if (SCT_UNLIKELY(!self) || SCT_UNLIKELY(state != SCT_STATE_MPI) ||
      !takes_short_way(self, SCT_STATE_USEFUL) ||
      SCT_UNLIKELY(!sct_has_run_since(SCT_LOAD(self->paused_before))))
    return enter_slowly(state);
  /* This is sct_change_state_at for useful time, which goes to no total. Calling it is slower. */
  uint64_t now = sct_counter();
  SCT_STORE(self->since, now);
  sct_activity_switch_mpi(self, true, now);
  self->entered = now;
  return SCT_UNLIKELY(sct_rank_has_threads()) ? enter_among_threads(self) : SCT_STATE_USEFUL;
}

/* Of a call that the thread makes now. */
static inline struct sct_tally_key key_of(const struct sct_thread *self,
                                          const struct sct_operation_type *type, uint64_t bytes,
                                          int peers, const void *caller) {
  int classes = sct_size_class((unsigned)peers) * SCT_CLASS_STEP + sct_size_class(bytes);
  return (struct sct_tally_key){sct_thread_innermost(self), .type = type, .place = caller,
                                .kind = SCT_OPERATION_TALLY, .variant = classes};
}

/* Programs repeat few calls, so the tally of most is in this place of a small cache. */
static inline struct sct_tally **recent_tally(struct sct_thread *self, struct sct_tally_key key) {
  /* Slots are at least 64 bytes apart. Dividing by their true size would cost a nanosecond. */
  uintptr_t hash = (uintptr_t)key.place / 4 + (uintptr_t)key.type / sizeof *key.type +
                   (uintptr_t)key.slot / 64 * 5 + (unsigned)key.variant;
  return &self->recent_operations[hash % SCT_RECENT_OPERATIONS];
}

static inline bool has_key(const struct sct_tally *tally, struct sct_tally_key key) {
  return tally && tally->key.variant == key.variant && tally->key.slot == key.slot &&
         tally->key.type == key.type && tally->key.place == key.place;
}

static inline void book_call(struct sct_thread *self, struct sct_tally *tally, uint64_t bytes,
                             const void *caller, uint64_t now, int64_t ticks) {
  SCT_ADD(tally->all[SCT_COUNT], 1);
  double total = SCT_LOAD(tally->all[SCT_AMOUNT]) + (double)ticks;
  SCT_STORE(tally->all[SCT_AMOUNT], total);
  SCT_ADD(tally->all[SCT_BYTES], (double)(int64_t)bytes);
  if (SCT_LOAD(sct_registry.keeps_recent_calls))
    sct_history_note_recent(self, tally->key.slot, tally->key.type, now, ticks);
  if (SCT_UNLIKELY(total >= SCT_LOAD(tally->all[SCT_NEXT_WALK])))
    sct_stacks_note_operation(tally, caller, ticks);
}

__attribute__((noinline)) static void leave_slowly(enum sct_thread_state previous,
                                                   const struct sct_operation_type *type,
                                                   uint64_t bytes, int peers, const void *caller) {
  struct sct_thread *self = sct_hot.thread;
  /* Before the clock is read, so that the lookup does not pass for useful time. */
  struct sct_tally_key key = key_of(self, type, bytes, peers, caller);
  struct sct_tally **recent = recent_tally(self, key), *tally = NULL;
  if (!sct_is_paused())
    tally = *recent = has_key(*recent, key) ? *recent : sct_tally_for(&self->tallies, key);
  int64_t paused_before = SCT_LOAD(self->paused_before);
  uint64_t now = sct_change_state(self, previous);
  int64_t ticks = (int64_t)(now - self->entered) - (SCT_LOAD(self->paused_before) - paused_before);
  ticks = sct_ticks_since_reset(ticks, now);
  if (tally) book_call(self, tally, bytes, caller, now, ticks > 0 ? ticks : 0);
  if (sct_rank_has_threads()) sct_correct_after_mpi(self, now, ticks, type);
  if (type->activity == SCT_STATE_MPI) sct_log_call(self, tally, now);
}

/* Whether all the time since the call was entered goes to SCT_MPI_TIME, and nowhere else. */
static inline bool is_plain_mpi_call(const struct sct_thread *self) {
  return takes_short_way(self, SCT_STATE_MPI) &&
         SCT_LIKELY(SCT_LOAD(self->since) == self->entered) &&
         SCT_LIKELY(!SCT_LOAD(self->in_region)) &&
         SCT_LIKELY(self->entered >= SCT_LOAD(sct_registry.all_reset_at));
}

void sct_observe_leave_call(enum sct_thread_state previous, const struct sct_operation_type *type,
                            uint64_t bytes, int peers, const void *caller) {
  struct sct_thread *self = sct_hot.thread;
  if (SCT_UNLIKELY(!self)) return;
  struct sct_tally_key key = key_of(self, type, bytes, peers, caller);
  struct sct_tally *tally = *recent_tally(self, key);
  if (SCT_UNLIKELY(!has_key(tally, key)) || SCT_UNLIKELY(previous != SCT_STATE_USEFUL) ||
      !is_plain_mpi_call(self)) {
    leave_slowly(previous, type, bytes, peers, caller);
    return;
  }
  uint64_t now = sct_counter();
  if (SCT_UNLIKELY(!sct_has_run_since(SCT_LOAD(self->paused_before)))) {
    leave_slowly(previous, type, bytes, peers, caller);
    return;
  }
  int64_t ticks = (int64_t)(now - self->entered);
  if (ticks < 0) ticks = 0;
  SCT_STORE(self->since, now);
  SCT_ADD(self->totals[SCT_MPI_TIME], (double)ticks);
  sct_activity_switch_mpi(self, false, now);
  book_call(self, tally, bytes, caller, now, ticks);
  if (SCT_UNLIKELY(sct_rank_has_threads())) sct_correct_after_mpi(self, now, ticks, type);
  sct_log_call(self, tally, now);
}
