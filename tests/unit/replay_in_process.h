/* The replay of a whole job in one thread, with a queue in place of MPI. */
#ifndef SCT_TESTS_REPLAY_IN_PROCESS_H
#define SCT_TESTS_REPLAY_IN_PROCESS_H

#include "replay/replay.h"

struct replayed_rank {
  struct sct_rank_log log;
  struct sct_profile profile;
  struct sct_process process;
};

/* Time runs out after `letters_in_time`. Gives the job's profile, and frees all that the ranks
 * have. */
struct sct_profile replay_ranks(struct replayed_rank *ranks, int count, long letters_in_time);

extern bool replay_is_running;

/* What the wrappers tell the log, for the rank that is being measured. Call them inside its MPI
 * call. `members` are ranks of the job. */
void log_as_rank(int rank, int size, size_t bytes);
void log_send(int to, int tag, int mode);
void log_receive(int from, int tag);
void log_collective(const int *members, int count);
/* Takes the profile and the log of that rank. */
void capture_rank(struct replayed_rank *into, double interval);

#endif
