#include "core/timers/own_slots.h"

#include "core/metrics/readings.h"
#include "core/timers/reset.h"
#include "core/timers/side_door.h"

void sct_own_slot_begin(struct sct_slot *slot, uint64_t now) {
  if (!slot || sct_slot_is_running(slot)) return;
  sct_carry_out_reset(slot);
  sct_readings_mark(slot);
  sct_slot_begin_slowly(slot, now);
}

void sct_own_slot_end(struct sct_slot *slot, uint64_t now) {
  if (!slot || !sct_slot_is_running(slot)) return;
  sct_carry_out_reset(slot);

  sct_slot_end_slowly(slot, now);
}
