/* The core as a whole, from the start of libsct to sct_finalize. */
#ifndef SCT_CORE_LIFE_H
#define SCT_CORE_LIFE_H

#include <stdbool.h>

/* With `claim`, the caller is the program's main thread unless it is an OpenMP worker. */
void sct_core_start(bool claim);
/* What sct_reset_all does. */
void sct_core_reset(void);
/* In the child of a fork, which starts with the calling thread alone and its timers reset. */
void sct_core_forked(void);
/* Frees all timers. No other thread may be in libsct. */
void sct_core_clear(void);

/* For the whole process, from any thread. */
void sct_set_paused(bool paused);

#endif
