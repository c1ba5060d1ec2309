/* The process's CPU time that no sample has accounted for: that of threads which cannot be sampled
 * or which libsct never meets, and what passes between the kernel's ticks. */
#ifndef SCT_CORE_SAMPLING_UNSAMPLED_H
#define SCT_CORE_SAMPLING_UNSAMPLED_H

#include <stdbool.h>

/* Sampling periods that are accounted for, as work or as time that is left out on purpose. Safe in
 * a signal handler. */
void sct_unsampled_deduct(unsigned periods);

/* The measured time begins now. */
void sct_unsampled_restart(void);
void sct_unsampled_pause(bool paused);

/* In the measured time, or 0 if it is too little to tell. It takes no lock. */
double sct_unsampled_seconds(void);

#endif
