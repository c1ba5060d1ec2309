/* Books file I/O for libsct-intercept: the hooks whose names begin with io_. They may run in a
 * signal handler, so they leave out a thread that is not registered yet. It has no open timer
 * anyway. */
#ifndef SCT_CORE_RUNTIMES_IO_H
#define SCT_CORE_RUNTIMES_IO_H

#include <stdint.h>

uint64_t sct_io_clock(void);
uint64_t sct_io_transfer_begins(void);
void sct_io_done(int64_t ticks, int64_t bytes_read, int64_t bytes_written);

/* MPI-IO is file I/O as well as time in MPI. */
uint64_t sct_observe_file_call_begin(void);
void sct_observe_file_call_end(uint64_t began, uint64_t bytes_read, uint64_t bytes_written);

#endif
