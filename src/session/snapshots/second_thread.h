/* Makes up for what the saver, just by being there, changes in a program that has no other thread
 * left or never had one. These functions are for the saver's thread. */
#ifndef SCT_SESSION_SNAPSHOTS_SECOND_THREAD_H
#define SCT_SESSION_SNAPSHOTS_SECOND_THREAD_H

#include <stdbool.h>

/* After pthread_exit in main, a process lives until its last thread ends. */
bool sct_is_last_thread(void);

/* glibc's malloc takes no lock until there is a second thread. So a program with one thread gets
 * away with a signal handler that interrupts malloc and then allocates or frees, as exit does, but
 * beside the saver it would wait for itself for ever. This opens the lock if it finds that. */
void sct_end_self_deadlock(void);

#endif
