/* The timer "(program)", which libsct-intercept runs. struct sct_hooks describes the functions. */
#ifndef SCT_CORE_RUNTIMES_PROGRAM_H
#define SCT_CORE_RUNTIMES_PROGRAM_H

#include "hooks/hooks.h"

void sct_observe_program_begin(void);
/* For the end of MPI_Init: begins it again, unless timers that have run would then outlast it. */
void sct_observe_program_restart(void);
void sct_observe_program_started(const struct sct_operation_type *type, const void *caller,
                                 double seconds, double age);
void sct_observe_program_end(void);
void sct_observe_program_clear(void);

#endif
