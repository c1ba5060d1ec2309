/* Finds out, just after MPI_Init, which ranks will report.
 *
 * At the end of a job a rank that is not measured looks like one that is hours late, but now the
 * ranks are close together. The absent ones may not even have this library, so nothing is sent
 * that their program could receive. Every step has a deadline. */
#ifndef SCT_INTERCEPT_MPI_ROLL_ROLL_CALL_H
#define SCT_INTERCEPT_MPI_ROLL_ROLL_CALL_H

#include "hooks/hooks.h"

/* Once, between all ranks that will report. */
void sct_roll_call(void);

/* For the end of the job: who is to report with this rank. */
struct sct_attendance sct_roll_close(void);

#endif
