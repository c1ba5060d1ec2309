/* A thread that sleeps between polls that find nothing is waiting, as if inside MPI. */
#ifndef SCT_CORE_RUNTIMES_POLLING_H
#define SCT_CORE_RUNTIMES_POLLING_H

#include "hooks/hooks.h"

/* Like sct_observe_enter, for a call that asks without blocking. With `after_miss` the thread's
 * last such call found nothing, and what it has slept since then counts as time in `state`. */
enum sct_thread_state sct_poll_begin(enum sct_thread_state state, bool after_miss);

/* The hooks enter_poll and poll_succeeds. */
void sct_observe_poll_succeeds(void);
enum sct_thread_state sct_observe_enter_poll(bool after_miss);

#endif
