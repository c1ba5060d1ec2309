/* The snapshots of this rank, each of which replaces the one before. */
#ifndef SCT_SESSION_SNAPSHOTS_STORE_H
#define SCT_SESSION_SNAPSHOTS_STORE_H

#include "session/snapshots/gains.h"

struct sct_series_plan {
  const char *folder;
  double interval;
  int rank, size;
  bool mpi;
  bool whole_run; /* see struct sct_capture */
};

struct sct_series {
  struct sct_series_plan plan; /* with an absolute folder of its own */
  uint64_t identity;
  double began;
  char *path; /* NULL until a snapshot has been written */
  struct sct_standing standing;
};

/* Does all that is not safe beside the program's threads, so call it on one of them. False, after
 * a warning, if that failed. Close the series either way. */
bool sct_series_open(struct sct_series *series, const struct sct_series_plan *plan);
void sct_series_close(struct sct_series *series);

/* Returns 0, or an errno value; the previous snapshot then stays. */
int sct_series_save(struct sct_series *series, enum sct_occasion occasion);

#endif
