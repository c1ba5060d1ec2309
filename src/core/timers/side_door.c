#include "core/timers/side_door.h"

#include "core/metrics/growth.h"
#include "core/metrics/totals.h"
#include "core/runtimes/call_log.h"
#include "core/timers/history.h"

/* A call that is ending, and the slot's values once it has. */
struct ending {
  uint64_t now, sequence;
  int64_t ticks, sum;
};

static inline struct ending ending_of(const struct sct_slot *slot, uint64_t now, int64_t ticks) {
  return (struct ending){now, SCT_LOAD(slot->sequence) + 1, ticks, SCT_LOAD(slot->sum) + ticks};
}

SCT_ALWAYS_INLINE void publish(struct sct_slot *slot, struct ending call, int64_t due) {
  if (SCT_UNLIKELY(call.ticks < SCT_LOAD(slot->min))) SCT_STORE(slot->min, call.ticks);
  if (SCT_UNLIKELY(call.ticks > SCT_LOAD(slot->max))) SCT_STORE(slot->max, call.ticks);
  SCT_STORE(slot->due, due);
  SCT_STORE(slot->sum, call.sum);
  SCT_STORE(slot->last, call.ticks);
  SCT_RELEASE(slot->sequence, call.sequence);
}

__attribute__((noinline)) static void log_and_publish(struct sct_slot *slot, uint64_t now,
                                                      int64_t ticks, int64_t due) {
  if (sct_call_log_timer(slot, now, ticks)) due = INT64_MIN;
  publish(slot, ending_of(slot, now, ticks), due);
}

SCT_ALWAYS_INLINE bool record_quickly(struct sct_slot_history *history, struct ending call) {
  return SCT_LIKELY(history) &&
         sct_history_record_quickly(history, call.now, call.ticks, call.sum, call.sequence / 2);
}

/* At memory. A plain thread's "(program)" ends with the thread, and the main thread's has the
 * growth of all. */
static bool is_worth_a_look(const struct sct_slot *slot) {
  return slot->timer != SCT_WORKER &&
         (slot->timer != SCT_PROGRAM || slot->thread_number > SCT_FIRST_PLAIN_THREAD);
}

__attribute__((noinline)) static void end_any_call(struct sct_slot *slot, uint64_t now,
                                                   int64_t ticks) {
  struct sct_thread *thread = slot->thread;
  bool is_own = thread == sct_hot.thread;
  bool looks = is_own && is_worth_a_look(slot) && sct_growth_is_due(thread, now);
  double grown_before = looks ? sct_growth_at_stop(slot, now, ticks) : 0;
  /* Before the slot ends, as readers take its sums from then on. */
  if (SCT_LOAD(slot->marked)) {
    if (is_own) sct_thread_settle(thread, now);
    sct_readings_end(slot, ticks);
  }
  struct ending call = ending_of(slot, now, ticks);
  if (call.sequence == 2) SCT_STORE(slot->first, ticks);
  if (SCT_LOAD(sct_registry.keeps_recent_calls) && slot->is_programs)
    sct_history_note_recent(thread, slot, NULL, now, ticks);
  struct sct_slot_history *history = SCT_LOAD(slot->history);
  int64_t unseen = record_quickly(history, call) ? history->long_call
                   : slot->is_programs           ? sct_history_record(slot, now, ticks)
                                                 : SCT_MOST_TICKS_UNSEEN;
  if (sct_logs_now(thread))
    log_and_publish(slot, now, ticks, call.sum + unseen);
  else
    publish(slot, call, call.sum + unseen);
  if (grown_before > 0) sct_growth_charge(thread, grown_before);
}

/* Most calls that come here only add to their history. They are kept apart from all that needs
 * floating point or a call. A first call is never one of them, as no interval is open yet. */
void sct_side_door(struct sct_slot *slot, uint64_t now, int64_t ticks) {
  struct sct_slot_history *history = SCT_LOAD(slot->history);
  struct sct_thread *self = sct_hot.thread;
  struct ending call = ending_of(slot, now, ticks);
  if (SCT_UNLIKELY(SCT_LOAD(slot->marked)) ||
      SCT_UNLIKELY(SCT_LOAD(sct_registry.keeps_recent_calls)) ||
      SCT_UNLIKELY(sct_growth_is_due(self, now)) || SCT_UNLIKELY(!record_quickly(history, call)))
    end_any_call(slot, now, ticks);
  else if (SCT_UNLIKELY(self->is_logged) && sct_call_log.shared.is_open)
    log_and_publish(slot, now, ticks, call.sum + history->long_call);
  else
    publish(slot, call, call.sum + history->long_call);
}

void sct_slot_begin_slowly(struct sct_slot *slot, uint64_t now) {
  SCT_STORE(slot->paused_before, sct_paused_ticks(now));
  sct_slot_begin(slot, SCT_LOAD(slot->sequence), now);
}

void sct_slot_end_slowly(struct sct_slot *slot, uint64_t now) {
  uint64_t sequence = SCT_LOAD(slot->sequence);
  int64_t paused = sct_paused_ticks(now), skipped = paused - SCT_LOAD(slot->paused_before);
  int64_t ticks = (int64_t)now - SCT_LOAD(slot->origin) - SCT_LOAD(slot->sum) - skipped;
  /* An interval that lies wholly in a pause is no call. */
  if (ticks <= 0 && (skipped || sct_is_paused())) {
    SCT_RELEASE(slot->marked, false);
    SCT_RELEASE(slot->sequence, sequence - 1);
    return;
  }
  SCT_STORE(slot->paused_before, paused);
  SCT_ADD(slot->origin, skipped);
  int64_t sum = SCT_LOAD(slot->sum) + ticks;
  if (sum <= SCT_LOAD(slot->due))
    sct_slot_end_short(slot, sequence, sum, ticks);
  else
    end_any_call(slot, now, ticks);
}
