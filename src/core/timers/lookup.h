/* Finding a thread's slot, or making it. Each returns NULL, after a warning, if memory ran out. */
#ifndef SCT_CORE_TIMERS_LOOKUP_H
#define SCT_CORE_TIMERS_LOOKUP_H

#include "core/timers/thread.h"

/* The call paths beside the first of each of the program's timers: each thread's own, with a few
 * more for each name of a range that it meets, those that the threads share out among them, and
 * some more for the top levels, which matter most. */
enum {
  SCT_PATHS_OF_A_THREAD = 500,
  SCT_PATHS_OF_A_RANGE = 4,
  SCT_SHARED_PATHS = 20000,
  SCT_SHALLOW_PATHS = 2000,
  SCT_SHALLOW_LEVELS = 3,
};

struct sct_slot_key {
  struct sct_slot *parent;
  int timer, thread_number, context;
  bool enclosed;
};

/* `recent`, which may be NULL, is the slot that the caller last used for this timer. Past the
 * limits above, a new path gets the timer's slot without a parent. */
struct sct_slot *sct_slot_for(struct sct_thread *self, struct sct_slot_key key,
                              struct sct_slot *recent);

/* Lets sct_slot_for find a slot that will not be passed to it as `recent`. */
void sct_slot_index(struct sct_thread *self, struct sct_slot *slot);

/* The slot in which a start of `timer` would count now, made ready for the hot path. The caller
 * puts it in the cache. `thread_number` and `context` are the current ones. */
struct sct_slot *sct_slot_for_start(struct sct_thread *self, int timer, int thread_number,
                                    int context, uint32_t generation);

/* Call it when a timer starts or stops in the serial phase. */
void sct_serial_phase_changed(struct sct_timer_entry *entry);

#endif
