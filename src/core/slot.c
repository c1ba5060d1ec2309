#include "core/slot.h"

#include "core/registry.h"
#include "sources/clock.h"

static int64_t at_least_zero(int64_t ticks) { return ticks > 0 ? ticks : 0; }

struct sct_sample sct_slot_sample(const struct sct_slot *slot) {
  const struct sct_timer_entry *timer = sct_timer_entry(slot->timer);
  struct sct_sample sample = {.reset_pending = SCT_ACQUIRE(slot->resets) != timer->resets};
  uint64_t sequence;
  int64_t origin;
  /* A thread that keeps overtaking us has intervals too short to matter. */
  int tries = 1000;
  do {
    sample.now = sct_now();
    sequence = SCT_ACQUIRE(slot->sequence);
    origin = SCT_ACQUIRE(slot->origin);
    sample.sum = SCT_ACQUIRE(slot->sum);
    sample.min = SCT_ACQUIRE(slot->min);
    sample.max = SCT_ACQUIRE(slot->max);
  } while (sequence != SCT_ACQUIRE(slot->sequence) && --tries);
  sample.running = sequence & 1;
  sample.calls = (sequence + 1) / 2;
  if (sample.reset_pending) {
    int64_t started = origin + sample.sum, reset_at = (int64_t)timer->reset_at;
    origin = started > reset_at ? started : reset_at;
    sample.calls = sample.running;
    sample.sum = sample.max = 0;
    sample.min = INT64_MAX;
  }
  sample.running_for =
      sample.running ? at_least_zero((int64_t)sample.now - origin - sample.sum) : 0;
  sample.sum = at_least_zero(sample.sum + sample.running_for);
  if (sample.running && sample.running_for < sample.min) sample.min = sample.running_for;
  if (sample.running_for > sample.max) sample.max = sample.running_for;
  sample.min = sample.calls ? at_least_zero(sample.min) : 0;
  return sample;
}
