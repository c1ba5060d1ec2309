/* One call of a range: its slot, and whether it is timed or only counted. Measure any change to
 * this with `make bench ONLY=regions`.
 *
 * A model marks routines of a few nanoseconds, which reading the clock would only distort. So a
 * call path pays for being timed. It begins with the credit for many calls; each timed call costs
 * SCT_SHORTEST_RANGE, and earns its own length. Without credit most calls are only counted, and
 * their time stays in the timer around them. The few that are still timed earn new credit if the
 * routine has grown long. So does a single long call, which the kernel's coarse clock betrays. */
#ifndef SCT_CORE_TIMERS_RANGE_CALLS_H
#define SCT_CORE_TIMERS_RANGE_CALLS_H

#include "base/clocks.h"
#include "core/runtimes/corrections.h"
#include "core/timers/range_names.h"
#include "core/timers/side_door.h"
#include "sources/clock.h"

enum { SCT_CALLS_ON_CREDIT = 1000, SCT_CALLS_ON_TRIAL = 10, SCT_TIMES_ONE_IN = 32 };

struct sct_range_call {
  struct sct_slot *slot;
  struct sct_slot *around; /* its slot's parent, unless there was no room for that path */
  uint64_t entered;     /* that of the thread, which changes if the call waits for MPI or a GPU */
  int64_t coarse_began; /* nanoseconds, while it is not timed */
  bool is_timed;
};

static inline int64_t sct_coarse_now(void) { return sct_nanoseconds_on(CLOCK_MONOTONIC_COARSE); }

/* No rare event has happened since the slot was looked up. */
static inline bool sct_range_slot_is_current(const struct sct_slot *slot) {
  return SCT_LOAD(slot->generation) == SCT_LOAD(sct_registry.generation);
}

/* Whether the clock is all that a start or a stop of this slot has to see to. */
SCT_ALWAYS_INLINE bool sct_range_needs_only_clock(const struct sct_thread *self,
                                                  const struct sct_slot *slot) {
  return sct_range_slot_is_current(slot) && !self->reads_events && !sct_events_are_on() &&
         SCT_LOAD(self->state) == SCT_STATE_USEFUL && !sct_has_awaited(self);
}

/* The slot of `name` under `around`, or NULL. Sets `is_stale` if it has to begin slowly. */
struct sct_slot *sct_range_look_up(struct sct_thread *self, const struct sct_range_name *name,
                                   struct sct_slot *around, bool *is_stale);
void sct_range_begin_slowly(struct sct_thread *self, struct sct_slot *slot);
/* Times a call that has only been counted, from as early as the coarse clock vouches for. */
void sct_range_begin_late(struct sct_thread *self, struct sct_range_call *call);
void sct_range_end_slowly(struct sct_thread *self, const struct sct_range_call *call);

/* Multiples of the golden ratio keep time with no loop. */
static inline bool sct_range_wants_timing(const struct sct_slot *slot) {
  uint64_t calls = SCT_LOAD(slot->untimed_calls) + SCT_LOAD(slot->sequence) / 2;
  return slot->credit || calls * SCT_GOLDEN_RATIO < UINT64_MAX / SCT_TIMES_ONE_IN;
}

static inline void sct_range_link(struct sct_thread *self, struct sct_slot *slot) {
  slot->shadowed = SCT_LOAD(self->open_range);
  SCT_RELEASE(self->open_range, slot);
}

SCT_ALWAYS_INLINE void sct_range_begin_timing(struct sct_thread *self, struct sct_range_call *call,
                                              bool is_stale) {
  struct sct_slot *slot = call->slot;
  uint64_t now = sct_now();
  call->is_timed = true;
  if (SCT_UNLIKELY(is_stale) || SCT_UNLIKELY(!sct_range_needs_only_clock(self, slot))) {
    sct_range_begin_slowly(self, slot);
    return;
  }
  sct_range_link(self, slot);
  sct_slot_begin(slot, SCT_LOAD(slot->sequence), now);
}

SCT_ALWAYS_INLINE void sct_range_end_call(struct sct_thread *self,
                                          const struct sct_range_call *call) {
  struct sct_slot *slot = call->slot;
  int64_t credit = slot->credit, price = self->shortest_range;
  if (!call->is_timed) {
    SCT_STORE(slot->was_too_short, true);
  } else {
    /* First, as in api/hot_path.c. */
    uint64_t now = sct_now();
    if (SCT_LIKELY(sct_range_needs_only_clock(self, slot) && slot->parent == call->around)) {
      SCT_RELEASE(self->open_range, slot->shadowed);
      sct_slot_end(slot, SCT_LOAD(slot->sequence), now);
    } else {
      sct_range_end_slowly(self, call);
    }
    credit += SCT_LOAD(slot->last) - price;
  }
  if (SCT_UNLIKELY(call->entered != self->entered) && credit < SCT_CALLS_ON_TRIAL * price)
    credit = SCT_CALLS_ON_TRIAL * price;
  slot->credit = credit < 0 ? 0 : credit < UINT32_MAX ? (uint32_t)credit : UINT32_MAX;
}

#endif
