/* Warnings about measurements that no report holds. */
#ifndef SCT_SESSION_UNREPORTED_H
#define SCT_SESSION_UNREPORTED_H

#include "session/outputs.h"

/* Every rank that takes part in a report calls this. */
void sct_unreported_note(const struct sct_destination *destination);

/* For sct_finalize and the end of the process, but not in a forked child. Only rank 0 speaks, and
 * only once. It does not allocate. */
void sct_unreported_warn(const struct sct_settings *settings);

/* Timers that run once the report of sct run is made: after MPI_Finalize, or in the destructor of a
 * library. The ranks can no longer meet by then, so each names what the report has left out. */

/* What the timers hold now counts as reported. */
void sct_late_timers_begin(void);

/* For the end of the process. It does not allocate. */
void sct_late_timers_name(void);

#endif
