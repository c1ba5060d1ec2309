/* A safe place for the report of a process that is ending.
 *
 * The program may end from any state: on a tiny stack, with an alarm about to go off, beside
 * threads that use what it has just destroyed, or in a signal handler that has interrupted malloc.
 * Alone it would be gone before any of that mattered, so none of it may change its exit status. */
#ifndef SCT_INTERCEPT_PROCESS_SHELTER_H
#define SCT_INTERCEPT_PROCESS_SHELTER_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Runs `report` on the calling thread, but on a stack of its own, with the program's alarms and
 * signal handlers held back. Returns NULL, or why it had to be given up. Only the first call in a
 * process runs anything; one on another thread is like sct_shelter_give_way.
 *
 * A sudden end, as by _exit, waits for no lock when the program is alone. So the report is then
 * given up if it does not get one soon. */
const char *sct_shelter_run(void (*report)(void), bool is_sudden);

/* For a thread that is about to end the process. If another one is in the shelter, that one came
 * first, so this waits for it to end the process. It does not wait for ever. */
void sct_shelter_give_way(void);

/* True if a frame not far above `stack` shows that the C library was stopped in the middle of its
 * own code, and not at a system call. The heap may then be half changed, with no lock to tell:
 * malloc takes none while there is one thread. It knows only the frames of x86-64. */
bool sct_signal_frame_stops_libc(const void *stack);

/* The address of the lock or other futex on which the thread was asleep, or 0. For a handler with
 * SA_RESTART, on x86-64 and AArch64. */
uintptr_t sct_signal_frame_awaited_lock(const ucontext_t *interrupted);

#endif
