#include "core/runtimes/rank_rule.h"

static int64_t take(int64_t *left, int64_t wanted) {
  int64_t taken = wanted < *left ? wanted : *left;
  *left -= taken;
  return taken;
}

struct sct_holdup sct_holdup_in(const struct sct_stretch *stretch) {
  struct sct_holdup holdup = {0};
  int64_t left = stretch->length;
  take(&left, stretch->work);
  holdup.mpi = take(&left, stretch->main_mpi);
  holdup.io = take(&left, stretch->main_io + stretch->others_io);
  holdup.team_mpi = take(&left, stretch->team_mpi);
  holdup.mpi += take(&left, stretch->others_mpi);
  holdup.open_mpi = take(&left, stretch->others_open_mpi);
  int64_t in_mpi = holdup.mpi + holdup.team_mpi + holdup.open_mpi;
  holdup.io += take(&in_mpi, stretch->main_mpi_io + stretch->others_mpi_io);
  return holdup;
}
