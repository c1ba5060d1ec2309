/* MPI-IO is file I/O as well as time in MPI. struct sct_hooks describes the functions. */
#ifndef SCT_CORE_RUNTIMES_FILE_CALLS_H
#define SCT_CORE_RUNTIMES_FILE_CALLS_H

#include <stdint.h>

uint64_t sct_observe_file_call_begin(void);
void sct_observe_file_call_end(uint64_t began, uint64_t bytes_read, uint64_t bytes_written);

#endif
