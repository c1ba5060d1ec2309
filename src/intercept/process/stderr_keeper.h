/* Holds on to a stderr that the program closes, without taking one of the program's descriptors.
 * Whatever number a copy had, a script could pick it, closefrom would close it, and /proc/self/fd
 * would list it. So the copy is in a thread that has a table of descriptors to itself.
 *
 * A signal handler may call all of these. */
#ifndef SCT_INTERCEPT_PROCESS_STDERR_KEEPER_H
#define SCT_INTERCEPT_PROCESS_STDERR_KEEPER_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Its thread id. The kernel clears it once the keeper has left its stack. */
extern atomic_int sct_keepers_id;

/* For just before descriptor 2 is closed or replaced. The keeper ends once the program has put it
 * back. With `awaited`, someone may be waiting for the end of the stream, so the keeper also ends,
 * with a last line, if the program runs on for a second without it. */
void sct_keeper_start(bool awaited);

/* For the child of a fork, before any of the others: the keeper has stayed with the parent. */
void sct_keeper_forget(void);

/* Nobody waits for the stream to end before the process does. */
void sct_keeper_stay(void);

/* Writes to the kept stream, if there is one. */
void sct_keeper_write(const char *bytes, size_t size);

/* Writes to descriptor 2 of the calling thread. It gives up on a reader that takes nothing for some
 * seconds, as that one may be waiting for the process to end. */
void sct_write_patiently(const char *bytes, size_t size);

#endif
