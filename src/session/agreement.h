/* The ranks of a report agree on the root's choices. */
#ifndef SCT_SESSION_AGREEMENT_H
#define SCT_SESSION_AGREEMENT_H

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

#endif
