/* The devices of a capture and their idle time, or the reason why there is no GPU time. */
#ifndef SCT_CORE_CAPTURE_TAKE_GPU_H
#define SCT_CORE_CAPTURE_TAKE_GPU_H

#include "core/capture/state.h"

/* It collects the last records, so it comes before the tallies are taken. */
void sct_take_gpu_time(struct sct_capture_state *capture);

#endif
