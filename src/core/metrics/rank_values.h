/* The metrics of the rank as a whole: its use of cores over the measured time, and its memory. */
#ifndef SCT_CORE_METRICS_RANK_VALUES_H
#define SCT_CORE_METRICS_RANK_VALUES_H

#include "profile/process.h"

/* The measured time begins now. */
void sct_rank_values_restart(void);
/* Calls with true and false take turns. */
void sct_rank_values_pause(bool paused);
/* Ends a pause that the run has left open. */
void sct_rank_values_end(void);
/* Takes no lock, so the snapshot saver may call it whatever the other threads are doing. */
void sct_rank_values_capture(const struct sct_profile *profile, struct sct_process *process);

#endif
