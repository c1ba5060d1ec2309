#include "core/slot.h"

#include "clock/clock.h"
#include "core/readings.h"

static int64_t at_least_zero(int64_t ticks) { return ticks > 0 ? ticks : 0; }

struct sct_sample sct_slot_sample(const struct sct_slot *slot) {
  struct sct_sample sample;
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
  sample.running_for =
      sample.running ? at_least_zero((int64_t)sample.now - origin - sample.sum) : 0;
  sample.sum = at_least_zero(sample.sum + sample.running_for);
  if (sample.running && sample.running_for < sample.min) sample.min = sample.running_for;
  if (sample.running_for > sample.max) sample.max = sample.running_for;
  sample.min = sample.calls ? at_least_zero(sample.min) : 0;
  return sample;
}

void sct_slot_reset(struct sct_slot *slot) {
  SCT_STORE(slot->sum, 0);
  SCT_STORE(slot->min, INT64_MAX);
  SCT_STORE(slot->max, 0);
  SCT_STORE(slot->last, 0);
  sct_readings_reset(slot);
  SCT_STORE(slot->origin, (int64_t)sct_now());
  atomic_fetch_and(&slot->sequence, 1);
}
