/* What operations cost at best on one machine, as measured by sct baseline. doc/baselines.md
 * describes the file. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_BASELINE_H
#define SCT_ANALYSIS_DIAGNOSIS_BASELINE_H

#include "base/memory.h"

#define SCT_BASELINE_FORMAT "sct-baseline"
enum { SCT_BASELINE_VERSION = 1, SCT_MAX_BASELINE_BYTES = 8 << 20 };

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

/* NULL on failure, with the place and the cause in *error, to be freed. The message of
 * sct_baseline_read starts with the path. `text` need not end in a NUL. */
struct sct_baseline *sct_baseline_read(const char *path, char **error);
struct sct_baseline *sct_baseline_parse(const char *text, size_t size, char **error);
/* Takes NULL too. */
void sct_baseline_free(struct sct_baseline *baseline);

/* The order of sct_baseline.costs, for qsort. */
int sct_cost_order(const void *a, const void *b);

#endif
