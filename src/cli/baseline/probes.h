/* The operations that a measuring helper times. mpi_probes.c or shmem_probes.c defines all of
 * this; the rest of a helper is the same for both, and keeps its ranks in step through MPI. */
#ifndef SCT_CLI_BASELINE_PROBES_H
#define SCT_CLI_BASELINE_PROBES_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

enum { SCT_SMALLEST_MESSAGE = 8, SCT_LARGEST_MESSAGE = 4 << 20, SCT_MOST_REPETITIONS = 256 };

/* The ranks that measure together: a pair, or the first `size` of the job. */
struct sct_team {
  MPI_Comm comm;
  int rank, size, nodes;
  int partner; /* of a pair's first rank, in the job */
  void *send, *receive;
  size_t room;    /* of each buffer */
  size_t largest; /* message; a model may take as much memory again */
};

enum sct_payload {
  SCT_NO_PAYLOAD,
  SCT_ONE_WORD,
  SCT_ONE_BLOCK,
  SCT_BLOCK_PER_RANK,
};

struct sct_probe {
  const char *operation;
  bool collective;
  enum sct_payload payload;
  /* All ranks of the team call it, with `turn` counting from 0 after each synchronisation. */
  void (*run)(const struct sct_team *team, int bytes, int turn);
  bool round_trip; /* a turn is two operations */
  bool one_sided;
};

/* Begins the definition of a `run`. */
#define SCT_PROBE(name)                                                                            \
  static void name(const struct sct_team *team, __attribute__((unused)) int bytes,                 \
                   __attribute__((unused)) int turn)

extern const char sct_model[];
/* Ends with a NULL operation. */
extern const struct sct_probe sct_probes[];

/* MPI is up between these two. */
void sct_model_begin(void);
void sct_model_end(void);
/* Sets the buffers of `team`, on all ranks of the job. False if there is no room. */
bool sct_model_allocate(struct sct_team *team);

/* Bracket the one-sided probes of a pair. False, on both ranks, if they cannot run. */
bool sct_one_sided_begin(const struct sct_team *team);
void sct_one_sided_end(void);

#endif
