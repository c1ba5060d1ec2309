/* Turning a slot's history into a row's, while its thread goes on. */
#ifndef SCT_CORE_CAPTURE_TAKE_HISTORY_H
#define SCT_CORE_CAPTURE_TAKE_HISTORY_H

#include "core/capture/state.h"
#include "core/timers/slot_state.h"

/* `row` has been filled from `state`. `interval` is that of the other ranks' series. */
void sct_capture_history(const struct sct_slot *slot, const struct sct_slot_state *state, int rank,
                         double interval, struct sct_row *row);

/* The last long calls of each thread, if the capture is for a snapshot. */
void sct_take_recent_calls(struct sct_capture_state *capture);

#endif
