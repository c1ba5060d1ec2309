/* Tells a job from the others that share its name service, which may keep a killed job's names. */
#ifndef SCT_INTERCEPT_MPI_ROLL_JOB_ID_H
#define SCT_INTERCEPT_MPI_ROLL_JOB_ID_H

#include <stdint.h>

/* A hash of the launcher's name for this job of `size` ranks, or 0 if it gives none. */
uint64_t sct_job_id(int size);

#endif
