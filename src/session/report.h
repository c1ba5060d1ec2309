/* Making a report, for the program's calls and for sct run. */
#ifndef SCT_SESSION_REPORT_H
#define SCT_SESSION_REPORT_H

#include "session/agreement.h"

/* Collective. Whatever goes wrong gets a message. */
void sct_make_report(struct sct_report_request request);

/* See `report` in hooks/program.h. */
void sct_report_whole_run(const char *file, struct sct_attendance attendance);

/* libsct-intercept has seen MPI start. If MPI starts without this, its calls go unseen too. */
void sct_report_saw_mpi_start(void);

#endif
