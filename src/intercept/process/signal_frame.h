/* What a signal handler has interrupted, as told by the frame that the kernel left on its stack. */
#ifndef SCT_INTERCEPT_PROCESS_SIGNAL_FRAME_H
#define SCT_INTERCEPT_PROCESS_SIGNAL_FRAME_H

#include <stdbool.h>

/* True if a frame not far above `stack` shows that the C library was stopped in the middle of its
 * own code, and not at a system call. The heap may then be half changed, with no lock to tell:
 * malloc takes none while there is one thread. It knows only the frames of x86-64. */
bool sct_signal_frame_stops_libc(const void *stack);

#endif
