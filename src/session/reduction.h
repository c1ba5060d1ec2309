/* One report over one communicator. */
#ifndef SCT_SESSION_REDUCTION_H
#define SCT_SESSION_REDUCTION_H

#include "core/capture.h"
#include "session/gather/comm.h"
#include "session/outputs.h"

struct sct_round {
  struct sct_comm *comm; /* NULL for a process alone */
  int ranks;
  const char *absence; /* if `comm` is only some of them, why: it follows a list of the others */
  bool mpi, threaded;
  struct sct_choices choices;
  struct sct_capture capture;
  struct sct_destination destination;
};

/* Collective: takes each rank's profile, merges them, and has the root write the result. */
void sct_play_round(const struct sct_round *round);

#endif
