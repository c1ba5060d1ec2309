/* Which threads are sampled, and which of their samples are work. */
#ifndef SCT_CORE_SAMPLING_SAMPLING_H
#define SCT_CORE_SAMPLING_SAMPLING_H

#include "core/timers/thread.h"

#include <stdbool.h>

/* Samples the calling thread, and those that libsct meets from now on. */
void sct_sampling_start(bool even_if_harmful);
/* A child of a fork is not sampled. */
void sct_sampling_forked(void);
/* Whether any thread of this run has been sampled. */
bool sct_sampling_was_on(void);
/* Visits a sentence for each reason why threads are not sampled. */
void sct_sampling_notes(void (*visit)(const char *text, void *data), void *data);
/* Stops, and forgets why threads were not sampled. */
void sct_sampling_clear(void);

/* Samples the calling thread until it ends. Under sct_registry_lock. */
void sct_sampling_begin_thread(struct sct_thread *self);

/* struct sct_hooks describes these two. */
const void *sct_sampling_timer(void);
void sct_sampling_assist(const void *timer, enum sct_assistant role);

/* The measured time begins now. */
void sct_sampling_restart(void);

/* For a store that has reserved so many. It loses no sample, and is safe in a signal handler. */
enum { SCT_SAMPLE_TALLIES = 1 << 15, SCT_MOST_ADDRESSES = SCT_SAMPLE_TALLIES - 1024 };
void sct_sampling_tally(struct sct_tallies *store, uintptr_t address, int offset,
                        const struct sct_slot *slot, unsigned periods);

/* The process's CPU time that no sample has accounted for: that of threads which cannot be sampled
 * or which libsct never meets, and what passes between the kernel's ticks. It is of the measured
 * time, and 0 if it is too little to tell. It takes no lock. */
double sct_unsampled_seconds(void);
void sct_unsampled_pause(bool paused);

/* Call it before and after each dlclose. It notes the objects that have been loaded since the last
 * call, and hands those that have gone to the tallies in them. */
void sct_unloading_look(void);

#endif
