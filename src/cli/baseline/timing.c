#include "cli/baseline/survey.h"

#include <math.h>

enum { FEWEST_BATCHES = 3, MOST_BATCHES = 15 };
static const double BATCH_SECONDS = 250e-6, SAMPLE_SECONDS = 20e-3;

/* The slowest rank's time. Agreeing on it also lines the ranks up for the next batch. */
static double time_batch(const struct sct_team *team, const struct sct_probe *probe, int bytes,
                         int turns) {
  double start = MPI_Wtime();
  for (int turn = 0; turn < turns; turn++) probe->run(team, bytes, turn);
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, team->comm);
  return seconds;
}

static int ascending(const void *a, const void *b) {
  return SCT_ORDER(*(const double *)a, *(const double *)b);
}

struct sct_timing sct_time_probe(const struct sct_team *team, const struct sct_probe *probe,
                                 int bytes) {
  /* The first batch warms up, and the faster of the two says how many turns fill one. */
  double once = time_batch(team, probe, bytes, 1);
  once = fmin(once, time_batch(team, probe, bytes, 1));
  int turns = (int)fmin(ceil(BATCH_SECONDS / fmax(once, 1e-9)), SCT_MOST_REPETITIONS);

  double batches[MOST_BATCHES], spent = 0;
  size_t count = 0;
  while (count < FEWEST_BATCHES || (count < MOST_BATCHES && spent < SAMPLE_SECONDS)) {
    batches[count] = time_batch(team, probe, bytes, turns);
    spent += batches[count++];
  }
  qsort(batches, count, sizeof *batches, ascending);
  int calls = probe->round_trip ? 2 * turns : turns;
  return (struct sct_timing){.operation = probe->operation,
                             .ranks = team->size,
                             .nodes = team->nodes,
                             .bytes = bytes,
                             .best = batches[0] / calls,
                             .median = batches[count / 2] / calls,
                             .mean = spent / (double)count / calls};
}
