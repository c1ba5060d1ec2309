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

/* How the cost of an operation grows with the number of ranks P. */
enum sct_cost_order { SCT_PAIR, SCT_TREE /* log P */, SCT_LINEAR /* P - 1 */ };

enum sct_completion {
  SCT_AT_ONCE,
  SCT_POSTS,         /* a later call may bear its cost */
  SCT_POSTS_UNKNOWN, /* the same, but no baseline measures that cost */
  SCT_COMPLETES,     /* it may bear the cost of earlier calls */
};

/* Functions that cost alike. */
struct sct_family {
  const char *pattern;  /* for fnmatch */
  const char *measured; /* the operation of a baseline that stands for them; or NULL */
  enum sct_cost_order growth;
  enum sct_completion completion;
};

/* NULL for a function that no baseline covers. */
const struct sct_family *sct_family_of(const char *function);

/* Whether `baseline` can say what that function, of that family, costs. */
bool sct_baseline_covers(const struct sct_baseline *baseline, const char *function,
                         const struct sct_family *family);

struct sct_expectation {
  double time; /* NAN if the operation was not measured */
  bool beyond_bytes, beyond_ranks, beyond_nodes;
};

/* For a family whose `measured` is set. `spread` tells that the run had several nodes. */
struct sct_expectation sct_expect(const struct sct_baseline *baseline,
                                  const struct sct_family *family, double bytes, int ranks,
                                  bool spread);

#endif
