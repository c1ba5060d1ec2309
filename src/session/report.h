/* Making a report, for the program's calls and for sct run. */
#ifndef SCT_SESSION_REPORT_H
#define SCT_SESSION_REPORT_H

#include "hooks/hooks.h"
#include "session/outputs.h"

/* A call's arguments. */
struct sct_report_request {
  int timer, rank, thread, merging;
  struct sct_destination destination;
  struct sct_attendance attendance; /* for sct run */
};

/* Collective. Whatever goes wrong gets a message. */
void sct_make_report(struct sct_report_request request);

/* See program_report in hooks.h. */
void sct_report_whole_run(const char *file, struct sct_attendance attendance);

/* libsct-intercept has seen MPI start. If MPI starts without this, its calls go unseen too. */
void sct_report_saw_mpi_start(void);

#endif
