/* Starts and stops that need more than the hot path does. */
#ifndef SCT_CORE_TIMERS_SLOW_PATH_H
#define SCT_CORE_TIMERS_SLOW_PATH_H

#include "core/timers/side_door.h"
#include "core/timers/slot.h"
#include "core/timers/thread.h"
#include "sources/ticks.h"

void sct_start_slowly(int timer);
void sct_stop_slowly(int timer);
/* The timer's slot in the thread's cache if it is running, or NULL. `self` may be NULL. */
struct sct_slot *sct_running_slot(const struct sct_thread *self, int timer);

/* These two end every running interval, recursive ones too, and give no warning. */
void sct_stop_timer(struct sct_thread *self, int timer, uint64_t now);
void sct_stop_everything(struct sct_thread *self);

static inline void sct_slot_push(struct sct_thread *self, struct sct_slot *slot) {
  slot->outer = SCT_LOAD(self->stacks[slot->stack].top);
  SCT_RELEASE(self->stacks[slot->stack].top, slot);
}

/* True if a nested slot's call path is the one that is open now. */
static inline bool sct_slot_fits_stack(const struct sct_thread *self, const struct sct_slot *slot) {
  const struct sct_slot *top = SCT_LOAD(self->stacks[slot->stack].top);
  return top == slot->outer && (top || slot->parent == SCT_LOAD(self->below->top));
}

/* Starting and stopping the slots that are libsct's own and not the program's. They are on no stack
 * and in no cache. Both functions take NULL, and are for the slot's own thread. */
void sct_own_slot_begin(struct sct_slot *slot, uint64_t now);
void sct_own_slot_end(struct sct_slot *slot, uint64_t now);

#endif
