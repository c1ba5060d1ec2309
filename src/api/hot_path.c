/* sct_start and sct_stop. Measure any change to this file with `make bench`.
 *
 * A pair is two reads of the time-stamp counter, and a few loads and stores in one cache line.
 * Whatever is rare fails one of the comparisons here and is dealt with in core/timers/slow_path.c,
 * or behind the side door of core/timers/side_door.h.
 *
 * Both read the counter before those comparisons, which the processor then makes while the read is
 * under way. The other order costs a quarter more on AMD's Zen 3. A call that goes on to the slow
 * path has read it in vain, and reads the clock again there. */
#include "sct.h"

#include "base/likely.h"
#include "core/timers/slow_path.h"

__attribute__((aligned(64))) void sct_start(int timer) {
  /* Unsigned, so that this also catches a negative handle; a new thread's capacity is 0. */
  if (SCT_LIKELY((unsigned)timer < SCT_LOAD(sct_hot.capacity))) {
    struct sct_slot *slot = sct_hot.cache[(unsigned)timer];
    int phase = sct_hot.ask_phase();
    uint64_t now = sct_counter();
    uint64_t sequence = SCT_LOAD(slot->sequence);
    uint32_t bits = SCT_LOAD(slot->generation) - SCT_LOAD(sct_registry.generation);
    if (SCT_LIKELY(slot->phase == phase && !(sequence & 1))) {
      if (SCT_LIKELY(bits == 0)) {
        sct_slot_begin(slot, sequence, now);
        return;
      }
      if (SCT_LIKELY(bits == SCT_NESTED && sct_slot_fits_stack(sct_hot.thread, slot))) {
        SCT_RELEASE(sct_hot.thread->stacks[slot->stack].top, slot);
        sct_slot_begin(slot, sequence, now);
        return;
      }
      if (SCT_LIKELY(bits == SCT_STACKED)) {
        sct_slot_push(sct_hot.thread, slot);
        sct_slot_begin(slot, sequence, now);
        return;
      }
    }
  }
  sct_start_slowly(timer);
}

__attribute__((aligned(64))) void sct_stop(int timer) {
  if (SCT_LIKELY((unsigned)timer < SCT_LOAD(sct_hot.capacity))) {
    uint64_t now = sct_counter();
    struct sct_slot *slot = sct_hot.cache[(unsigned)timer];
    uint64_t sequence = SCT_LOAD(slot->sequence);
    uint32_t bits = SCT_LOAD(slot->generation) - SCT_LOAD(sct_registry.generation);
    if (SCT_LIKELY(bits == 0 && (sequence & 1))) {
      sct_slot_end(slot, sequence, now);
      return;
    }
    struct sct_stack *stack = &sct_hot.thread->stacks[slot->stack];
    if (SCT_LIKELY((bits == SCT_NESTED || bits == SCT_STACKED) && SCT_LOAD(stack->top) == slot)) {
      SCT_RELEASE(stack->top, slot->outer);
      sct_slot_end(slot, sequence, now);
      return;
    }
  }
  sct_stop_slowly(timer);
}
