/* Threads of the library's own. */
#ifndef SCT_BASE_BACKGROUND_H
#define SCT_BASE_BACKGROUND_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>

/* The thread takes none of the program's signals. */
bool sct_start_background(pthread_t *thread, void *(*work)(void *), void *argument);

/* False if the time ran out first. A signal handler may call it. */
bool sct_wait_for(sem_t *semaphore, double seconds);

#endif
