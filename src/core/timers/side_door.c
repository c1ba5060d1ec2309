#include "core/timers/side_door.h"

#include "core/metrics/growth.h"
#include "core/metrics/totals.h"
#include "core/runtimes/call_log.h"
#include "core/timers/history.h"

void sct_side_door(struct sct_slot *slot, uint64_t now) {
  uint64_t sequence = SCT_LOAD(slot->sequence);
  int64_t sum = (int64_t)now - SCT_LOAD(slot->origin), ticks = sum - SCT_LOAD(slot->sum);
  double grown_before = sct_growth_at_stop(slot, now, ticks);
  /* Before the slot ends, as readers take its sums from then on. */
  if (SCT_LOAD(slot->marked)) {
    if (slot->thread == sct_hot.thread) sct_thread_settle(slot->thread, now);
    sct_readings_end(slot, ticks);
  }
  bool logs_next = sct_logs_now(slot->thread) && sct_call_log_timer(slot, now, ticks);
  if (sequence == 1) SCT_STORE(slot->first, ticks);
  if (ticks < SCT_LOAD(slot->min)) SCT_STORE(slot->min, ticks);
  if (ticks > SCT_LOAD(slot->max)) SCT_STORE(slot->max, ticks);
  if (sum > slot->history_due) slot->history_due = sum + sct_history_record(slot, now, ticks);
  SCT_STORE(slot->due, logs_next ? INT64_MIN : slot->history_due);
  SCT_STORE(slot->sum, sum);
  SCT_STORE(slot->last, ticks);
  SCT_RELEASE(slot->sequence, sequence + 1);
  sct_growth_charge(slot->thread, grown_before);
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
  sct_slot_end(slot, sequence, now);
}
