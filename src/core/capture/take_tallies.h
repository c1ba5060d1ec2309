/* Turning tallies into the operations, details and values of a capture. */
#ifndef SCT_CORE_CAPTURE_TAKE_TALLIES_H
#define SCT_CORE_CAPTURE_TAKE_TALLIES_H

#include "core/capture/state.h"

void sct_take_tallies(struct sct_capture_state *capture);
/* What the samples do not tell: their period, the time that they missed, and why. */
void sct_take_sampling(struct sct_capture_state *capture);

#endif
