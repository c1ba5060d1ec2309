/* Timers that run once the report of sct run is made: after MPI_Finalize, or in the destructor of a
 * library. The ranks can no longer meet by then, so each names what the report has left out. */
#ifndef SCT_SESSION_LATE_TIMERS_H
#define SCT_SESSION_LATE_TIMERS_H

/* What the timers hold now counts as reported. */
void sct_late_timers_begin(void);

/* For the end of the process. It does not allocate. */
void sct_late_timers_name(void);

#endif
