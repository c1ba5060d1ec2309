/* Replays the ranks' logs together: doc/replay.md has the model. Each rank walks its own log, and
 * exchanges letters with the ranks that its calls dealt with. No log goes to the root.
 *
 * A replay never waits. Its caller brings it letters and tells it when none have come, so a test
 * can run hundreds of ranks in one thread. */
#ifndef SCT_REPLAY_REPLAY_H
#define SCT_REPLAY_REPLAY_H

#include "profile/process.h"
#include "replay/rank_log.h"

enum { SCT_LONGEST_LETTER = 24 << 10 };

struct sct_exchange {
  int rank, size;
  /* It returns at once, and keeps the letters to one rank in their order. */
  void (*send)(struct sct_exchange *exchange, int to, int phase, const void *letter, size_t bytes);
  /* Negative for a rank of MPI_COMM_WORLD that takes no part. */
  int (*rank_of)(struct sct_exchange *exchange, int world_rank);
  /* Whether the replay has had its time. */
  bool (*is_late)(struct sct_exchange *exchange);
};

struct sct_replay;
/* The memory for one. The caller provides it, as a rank must take part even when it has no more. */
enum { SCT_REPLAY_BYTES = 64 << 10 };

/* `process` is this rank's, and is not folded into `profile` yet. Both get the results. They and
 * the log may be empty, and must stay until the end. */
struct sct_replay *sct_replay_begin(void *memory, struct sct_exchange *exchange,
                                    const struct sct_rank_log *log, struct sct_profile *profile,
                                    struct sct_process *process);

/* The phase whose letters it takes now, or -1 once it is over. None are then on their way. */
int sct_replay_phase(const struct sct_replay *replay);
/* False if it was no news, but only asked whether the rank is at rest. */
bool sct_replay_take(struct sct_replay *replay, const void *letter, size_t bytes);

/* Whether it has work that only a letter can bring. Give that a moment before sct_replay_rest. */
bool sct_replay_expects_letters(const struct sct_replay *replay);
/* For when no letter is there. It finds out with the other ranks whether all have come to rest. */
void sct_replay_rest(struct sct_replay *replay);

/* False if memory ran out while it added its results, so that the profile is half changed. */
bool sct_replay_end(struct sct_replay *replay);

#endif
