/* Where this process stands in its job. */
#ifndef SCT_SESSION_JOB_RANK_H
#define SCT_SESSION_JOB_RANK_H

#include <stdbool.h>

/* In MPI_COMM_WORLD if MPI is or was seen up, else as the launcher's variables say. False, with
 * rank 0 of 1, if neither tells. It calls MPI, so it is not for threads of our own. */
bool sct_job_rank(int *rank, int *size);

#endif
