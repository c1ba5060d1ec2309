/* What the rest of libsct needs of the reporter. */
#ifndef SCT_REPORTER_H
#define SCT_REPORTER_H

#include "hooks.h"

/* See program_report in hooks.h. */
void sct_report_whole_run(const char *file, struct sct_attendance attendance);

/* libsct-intercept has seen MPI start. If MPI starts without this, its calls go unseen too. */
void sct_reporter_saw_mpi_start(void);

/* In the child of a fork, where another thread's report will never end. */
void sct_reporter_forked(void);

#endif
