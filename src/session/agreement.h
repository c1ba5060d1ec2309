/* Which ranks take part in a report, and how they agree on the root's choices. */
#ifndef SCT_SESSION_AGREEMENT_H
#define SCT_SESSION_AGREEMENT_H

#include "hooks/program.h"
#include "session/gather/comm.h"
#include "session/reduction.h"

/* A call's arguments. */
struct sct_report_request {
  int timer, rank, thread, merging;
  struct sct_destination destination;
  struct sct_attendance attendance; /* for sct run */
};

/* Collective. Returns the root's rank in MPI_COMM_WORLD. */
int sct_agree_on_choices(struct sct_reduction *reduction, const struct sct_report_request *request,
                         int world_rank);

/* The ranks of one report, under the numbers that it gives them. */
struct sct_participants {
  struct sct_comm *comm;
  bool world_numbers; /* `comm` may be only a part of MPI_COMM_WORLD, or NULL */
  const char *absence;
};

/* For the program's own report, and for that of sct run, which may wait `timeout` seconds. */
struct sct_participants sct_participants_of_program(int world_rank);
struct sct_participants sct_participants_of_run(struct sct_attendance attendance, double timeout);

/* `comm`, or NULL if this process cannot use it now. */
struct sct_comm *sct_comm_for_report(struct sct_comm *comm);
bool sct_has_only_sessions(void);

#endif
