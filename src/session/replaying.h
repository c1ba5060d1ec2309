/* Runs the replay of the ranks' logs over a report's communicator. */
#ifndef SCT_SESSION_REPLAYING_H
#define SCT_SESSION_REPLAYING_H

#include "replay/replay.h"
#include "session/gather/comm.h"

/* The seconds that the next replay may take, or 0 if earlier ones have used them up. */
double sct_replay_allowance(bool is_last);

/* Collective. The work for it `began` at this sct_monotonic_seconds. False if memory ran
 * out so that the profile is half changed. */
bool sct_replay_over(struct sct_comm *comm, double began, double allowance,
                     struct sct_rank_log *log, struct sct_profile *profile,
                     struct sct_process *process);

#endif
