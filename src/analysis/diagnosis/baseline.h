/* What operations cost at best on one machine, as measured by sct baseline. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_BASELINE_H
#define SCT_ANALYSIS_DIAGNOSIS_BASELINE_H

#include "base/memory.h"

/* One call of `operation` among `ranks` processes on `nodes` nodes. */
struct sct_cost {
  char *operation; /* "MPI_Allreduce" */
  int ranks, nodes;
  double bytes, time;
};

struct sct_baseline {
  char *processor, *mpi_library; /* NULL if unknown */
  SCT_ARRAY(char *) hosts;
  int cpus; /* of the first node, or 0 */
  bool noisy;
  SCT_ARRAY(struct sct_cost) costs; /* by operation, ranks, nodes and bytes */
};

/* Takes NULL too. */
void sct_baseline_free(struct sct_baseline *baseline);

/* The order of sct_baseline.costs, for qsort. */
int sct_cost_order(const void *a, const void *b);

#endif
