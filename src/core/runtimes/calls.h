/* What the wrappers of libsct-intercept tell the core. hooks/calls.h describes the functions. */
#ifndef SCT_CORE_RUNTIMES_CALLS_H
#define SCT_CORE_RUNTIMES_CALLS_H

#include "core/timers/thread.h"
#include "hooks/hooks.h"

#include <stdint.h>

enum sct_thread_state sct_observe_enter(enum sct_thread_state state);
void sct_observe_leave_call(enum sct_thread_state previous, const struct sct_operation_type *type,
                            uint64_t bytes, int peers, const void *caller);

/* Like sct_observe_enter, for a call that asks without blocking. With `after_miss` the thread's
 * last such call found nothing, and what it has slept since then counts as time in `state`. */
enum sct_thread_state sct_poll_begin(enum sct_thread_state state, bool after_miss);

/* The hooks enter_poll and poll_succeeds. */
void sct_observe_poll_succeeds(void);
enum sct_thread_state sct_observe_enter_poll(bool after_miss);

/* Books file I/O for libsct-intercept: the hooks whose names begin with io_. They may run in a
 * signal handler, so they leave out a thread that is not registered yet. It has no open timer
 * anyway. */
uint64_t sct_io_clock(void);
uint64_t sct_io_transfer_begins(void);
void sct_io_copied(int64_t bytes_read, int64_t bytes_written);
void sct_io_done(int64_t ticks, int64_t bytes_read, int64_t bytes_written,
                 struct sct_file_caller caller);

/* MPI-IO is file I/O as well as time in MPI. */
uint64_t sct_observe_file_call_begin(void);
void sct_observe_file_call_end(uint64_t began, uint64_t bytes_read, uint64_t bytes_written);

#endif
