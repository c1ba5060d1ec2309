/* Which threads are sampled, and which of their samples are work. */
#ifndef SCT_CORE_SAMPLING_H
#define SCT_CORE_SAMPLING_H

#include "core/thread.h"

enum { SCT_SAMPLING_PERIOD_NS = 5000000 };

/* Samples the calling thread, and those that libsct meets from now on. */
void sct_sampling_start(void);
/* A child of a fork is not sampled. */
void sct_sampling_forked(void);
/* Whether this run has been sampled. */
bool sct_sampling_was_on(void);
/* Stops, and frees the samples. */
void sct_sampling_clear(void);

/* Under sct_registry_lock; the first on the thread itself. */
void sct_sampling_begin_thread(struct sct_thread *self);
void sct_sampling_end_thread(struct sct_thread *self);

/* For the values of `timer`, see sct_reset_covers. */
void sct_sampling_reset(int timer);

#endif
