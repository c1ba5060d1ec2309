/* What a signal handler has interrupted, as told by the frame that the kernel left on its stack. */
#ifndef SCT_INTERCEPT_PROCESS_SIGNAL_FRAME_H
#define SCT_INTERCEPT_PROCESS_SIGNAL_FRAME_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* True if a frame not far above `stack` shows that the C library was stopped in the middle of its
 * own code, and not at a system call. The heap may then be half changed, with no lock to tell:
 * malloc takes none while there is one thread. It knows only the frames of x86-64. */
bool sct_signal_frame_stops_libc(const void *stack);

/* The address of the lock or other futex on which the thread was asleep, or 0. For a handler with
 * SA_RESTART, on x86-64 and AArch64. */
uintptr_t sct_signal_frame_awaited_lock(const ucontext_t *interrupted);

#endif
