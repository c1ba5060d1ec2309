/* What a rank does at a moment when it has several threads. doc/measuring.md states the rule for
 * users. The first of these that holds decides:
 *
 *   1. A thread works: the rank works.
 *   2. The main thread is in MPI or in file I/O: so is the rank.
 *   3. Another thread is in file I/O: so is the rank.
 *   4. Another thread is in MPI: so is the rank.
 *   5. All sleep for reasons of their own: that counts as work, as it does with one thread. */
#ifndef SCT_CORE_RUNTIMES_RANK_RULE_H
#define SCT_CORE_RUNTIMES_RANK_RULE_H

#include <stdint.h>

/* The ticks that a rank's threads spent in a stretch of time. Their calls are taken to fall into
 * the time that work leaves. That is exact, except in the first moments of a stretch:
 * core/runtimes/rank_state.h ends one whenever a call begins or ends later. */
struct sct_stretch {
  int64_t length;
  int64_t work;                           /* of the rank */
  int64_t main_mpi, main_io, main_mpi_io; /* `main_mpi` is that outside parallel regions */
  int64_t team_mpi;                       /* summed over the threads, as are the rest */
  int64_t others_mpi, others_io, others_mpi_io;
  int64_t others_open_mpi; /* in waits that go on, and no part of `others_mpi` */
};

/* For how many of those ticks the rank as a whole waited. */
struct sct_holdup {
  int64_t mpi;      /* for the main thread outside regions, or for a thread of no team */
  int64_t team_mpi; /* for a thread of a team */
  int64_t open_mpi; /* if one of the waits that go on turns out to matter */
  int64_t io;       /* MPI-IO counts here as well */
};

struct sct_holdup sct_holdup_in(const struct sct_stretch *stretch);

#endif
