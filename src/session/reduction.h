/* One report over one communicator. */
#ifndef SCT_SESSION_REDUCTION_H
#define SCT_SESSION_REDUCTION_H

#include "core/capture/capture.h"
#include "session/gather/comm.h"
#include "session/outputs.h"

struct sct_reduction {
  struct sct_comm *comm; /* NULL for a process alone */
  int ranks;
  const char *absence; /* if `comm` is only some of them, why: it follows a list of the others */
  bool mpi, threaded;
  bool replays;            /* a format shows what the replay finds */
  double replay_allowance; /* seconds */
  struct sct_choices choices;
  bool tree_apart; /* the formats that show a tree get call paths, and the others none */
  struct sct_capture_request capture;
  struct sct_destination destination;
};

/* Collective: takes each rank's profile, merges them, and has the root write the result. */
void sct_reduce_and_write(struct sct_reduction *reduction);

#endif
