/* The instructions and cycles of sct_start and sct_stop themselves. A thread measures them once, on
 * empty pairs of a slot that no report shows. From then on each start and stop owes its part, which
 * the next read of the events takes out of the thread's totals, and so out of every open timer. */

#include "base/guard.h"
#include "core/metrics/events.h"
#include "core/timers/history.h"

enum { ROUNDS = 9 };

static void measure(struct sct_slot *slot, void (*start)(int), void (*stop)(int)) {
  struct sct_own_events *own = &slot->thread->own_events;
  struct sct_readings *readings = SCT_LOAD(slot->readings);
  double samples[SCT_PAIR_PARTS][2][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double gains[SCT_PAIR_PARTS][2];
    for (int unread = 0; unread < 2; unread++) {
      readings->until_read = 0;
      start(slot->timer);
      stop(slot->timer);
      memcpy(gains[SCT_INSIDE_PAIR], own->last_gain, sizeof own->last_gain);
      readings->until_read = unread;
      if (unread) {
        start(slot->timer);
        stop(slot->timer);
      }
      start(slot->timer);
      memcpy(gains[unread ? SCT_UNREAD_PAIR : SCT_OUTSIDE_PAIR], own->last_gain, sizeof *gains);
      stop(slot->timer);
    }
    for (int which = 0; which < 2; which++) {
      gains[SCT_UNREAD_PAIR][which] -= gains[SCT_OUTSIDE_PAIR][which];
      for (int part = 0; part < SCT_PAIR_PARTS; part++)
        samples[part][which][round] = gains[part][which];
    }
  }
  /* Cycles vary, and an interrupt can multiply them. */
  for (int part = 0; part < SCT_PAIR_PARTS; part++)
    for (int which = 0; which < 2; which++)
      own->cost[part][which] = sct_median(samples[part][which], ROUNDS);
}

void sct_own_events_calibrate(const struct sct_slot *model, void (*start)(int), void (*stop)(int)) {
  struct sct_thread *self = model->thread;
  if (sct_is_paused()) return;
  self->own_events.calibrated = true;
  if (!sct_counting_corrects()) return;
  SCT_GUARD;
  SCT_DEFER_SIGNALS;
  /* Recording a call is part of its cost. This history never has more than that to do. */
  struct sct_slot_history history = {.open_until = UINT64_MAX, .long_call = SCT_MOST_TICKS_UNSEEN};
  /* It goes on no stack, where other threads could find it, and into no log. */
  struct sct_slot trial_slot = {.generation = sct_registry.generation,
                                .phase = model->phase,
                                .history = SCT_LOAD(sct_registry.keeps_histories) ? &history : NULL,
                                .thread = self,
                                .timer = model->timer,
                                .thread_number = model->thread_number,
                                .context = model->context,
                                .resets = SCT_LOAD(model->resets)};
  sct_thread_read_events(self);
  sct_readings_prepare(&trial_slot);
  if (!SCT_LOAD(trial_slot.readings)) return;
  struct sct_slot *cached = self->cache[model->timer];
  self->cache[model->timer] = self->own_events.trial_slot = &trial_slot;
  measure(&trial_slot, start, stop);
  sct_thread_read_events(self);
  self->cache[model->timer] = cached;
  self->own_events.trial_slot = NULL;
}
