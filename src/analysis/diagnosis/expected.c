/* What a call should cost, going by a baseline. */
#include "analysis/diagnosis/baseline.h"

#include <fnmatch.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Smaller messages cost what this one does. */
enum { WORD_BYTES = 8 };

/* The first match counts. */
static const struct sct_family families[] = {
    {"MPI_Sendrecv*", "MPI_Sendrecv", SCT_PAIR, SCT_AT_ONCE},
    {"MPI_Isendrecv*", "MPI_Sendrecv", SCT_PAIR, SCT_POSTS},
    {"MPI_I*send", "MPI_Send", SCT_PAIR, SCT_POSTS},
    {"MPI_I*recv", "MPI_Send", SCT_PAIR, SCT_POSTS},
    {"MPI_Start*", "MPI_Send", SCT_PAIR, SCT_POSTS},
    {"MPI_*[Ss]end", "MPI_Send", SCT_PAIR, SCT_AT_ONCE},
    {"MPI_*[Rr]ecv", "MPI_Send", SCT_PAIR, SCT_AT_ONCE},
    {"MPI_Wait*", NULL, SCT_PAIR, SCT_COMPLETES},
    {"MPI_Test*", NULL, SCT_PAIR, SCT_COMPLETES},
    {"MPI_*[Pp]robe", NULL, SCT_PAIR, SCT_AT_ONCE},

    {"MPI_Barrier", "MPI_Barrier", SCT_TREE, SCT_AT_ONCE},
    {"MPI_Bcast", "MPI_Bcast", SCT_TREE, SCT_AT_ONCE},
    {"MPI_Reduce", "MPI_Reduce", SCT_TREE, SCT_AT_ONCE},
    {"MPI_Allreduce", "MPI_Allreduce", SCT_TREE, SCT_AT_ONCE},
    {"MPI_Gather*", "MPI_Gather", SCT_LINEAR, SCT_AT_ONCE},
    {"MPI_Scatter*", "MPI_Scatter", SCT_LINEAR, SCT_AT_ONCE},
    {"MPI_Allgather*", "MPI_Allgather", SCT_LINEAR, SCT_AT_ONCE},
    {"MPI_Alltoall*", "MPI_Alltoall", SCT_LINEAR, SCT_AT_ONCE},
    {"MPI_Ibarrier", "MPI_Barrier", SCT_TREE, SCT_POSTS},
    {"MPI_Ibcast", "MPI_Bcast", SCT_TREE, SCT_POSTS},
    {"MPI_Ireduce", "MPI_Reduce", SCT_TREE, SCT_POSTS},
    {"MPI_Iallreduce", "MPI_Allreduce", SCT_TREE, SCT_POSTS},
    {"MPI_Igather*", "MPI_Gather", SCT_LINEAR, SCT_POSTS},
    {"MPI_Iscatter*", "MPI_Scatter", SCT_LINEAR, SCT_POSTS},
    {"MPI_Iallgather*", "MPI_Allgather", SCT_LINEAR, SCT_POSTS},
    {"MPI_Ialltoall*", "MPI_Alltoall", SCT_LINEAR, SCT_POSTS},

    {"MPI_Ineighbor*", NULL, SCT_PAIR, SCT_POSTS_UNKNOWN},
    {"MPI_I*scan", NULL, SCT_PAIR, SCT_POSTS_UNKNOWN},
    {"MPI_Ireduce_scatter*", NULL, SCT_PAIR, SCT_POSTS_UNKNOWN},
    {"MPI_File_i*", NULL, SCT_PAIR, SCT_POSTS_UNKNOWN},

    {"MPI_*[Pp]ut", "MPI_Put", SCT_PAIR, SCT_POSTS},
    {"MPI_*[Gg]et", "MPI_Get", SCT_PAIR, SCT_POSTS},
    {"MPI_*[Aa]ccumulate", "MPI_Accumulate", SCT_PAIR, SCT_POSTS},
    {"MPI_Fetch_and_op", "MPI_Accumulate", SCT_PAIR, SCT_POSTS},
    {"MPI_Compare_and_swap", "MPI_Accumulate", SCT_PAIR, SCT_POSTS},
    {"MPI_Win_fence", "MPI_Barrier", SCT_TREE, SCT_COMPLETES},
    {"MPI_Win_flush*", NULL, SCT_PAIR, SCT_COMPLETES},
    {"MPI_Win_unlock*", NULL, SCT_PAIR, SCT_COMPLETES},
    {"MPI_Win_complete", NULL, SCT_PAIR, SCT_COMPLETES},
    {"MPI_Win_wait", NULL, SCT_PAIR, SCT_COMPLETES},

    {"shmem_barrier*", "shmem_barrier", SCT_TREE, SCT_COMPLETES},
    {"shmem_sync*", "shmem_barrier", SCT_TREE, SCT_AT_ONCE},
    {"shmem_broadcast*", "shmem_broadcast64", SCT_TREE, SCT_AT_ONCE},
    {"shmem_*_to_all", "shmem_double_sum_to_all", SCT_TREE, SCT_AT_ONCE},
    {"shmem_*collect*", "shmem_fcollect64", SCT_LINEAR, SCT_AT_ONCE},
    {"shmem_alltoall*", "shmem_alltoall64", SCT_LINEAR, SCT_AT_ONCE},
    {"shmem_*put*", "shmem_putmem", SCT_PAIR, SCT_POSTS},
    {"shmem_*_p", "shmem_putmem", SCT_PAIR, SCT_POSTS},
    {"shmem_*get*_nbi", "shmem_getmem", SCT_PAIR, SCT_POSTS},
    {"shmem_*get*", "shmem_getmem", SCT_PAIR, SCT_AT_ONCE},
    {"shmem_*_g", "shmem_getmem", SCT_PAIR, SCT_AT_ONCE},
    {"shmem_*quiet", NULL, SCT_PAIR, SCT_COMPLETES},
    {"shmem_*fence", NULL, SCT_PAIR, SCT_COMPLETES},
    {"shmem_*wait*", NULL, SCT_PAIR, SCT_COMPLETES},
    {"shmem_*_test", NULL, SCT_PAIR, SCT_COMPLETES},
    {"shmem_*alloc", "shmem_barrier", SCT_TREE, SCT_AT_ONCE},
    {"shmem_align", "shmem_barrier", SCT_TREE, SCT_AT_ONCE},
    {"shmem_free", "shmem_barrier", SCT_TREE, SCT_AT_ONCE},
    /* What is left are atomics and locks. */
    {"shmem_*", "shmem_long_atomic_fetch_add", SCT_PAIR, SCT_AT_ONCE},
};

const struct sct_family *sct_family_of(const char *function) {
  /* A large-count call is its plain twin, and making a persistent request moves nothing. */
  char name[64];
  int length = (int)strnlen(function, sizeof name) - (fnmatch("MPI_*_c", function, 0) == 0 ? 2 : 0);
  snprintf(name, sizeof name, "%.*s", length, function);
  if (fnmatch("MPI_*_init", name, 0) == 0) return NULL;
  for (size_t i = 0; i < SCT_LENGTH(families); i++)
    if (fnmatch(families[i].pattern, name, 0) == 0) return &families[i];
  return NULL;
}

/* The first cost that does not come before these values, or the end of them all. */
static const struct sct_cost *seek(const struct sct_baseline *baseline, const char *operation,
                                   int ranks, int nodes, double bytes) {
  struct sct_cost key = {(char *)operation, ranks, nodes, bytes, 0};
  size_t low = 0, high = baseline->costs.count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (sct_cost_order(&baseline->costs.at[middle], &key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return baseline->costs.at + low;
}

static bool has(const struct sct_baseline *baseline, const char *operation) {
  return seek(baseline, operation, 0, 0, 0) < seek(baseline, operation, INT_MAX, 0, 0);
}

bool sct_baseline_covers(const struct sct_baseline *baseline, const char *function,
                         const struct sct_family *family) {
  if (!baseline || !family || family->completion == SCT_POSTS_UNKNOWN) return false;
  if (family->measured) return has(baseline, family->measured);
  return has(baseline, strncmp(function, "MPI_", 4) == 0 ? "MPI_Send" : "shmem_putmem");
}

static double between(double x, double x0, double y0, double x1, double y1) {
  return y0 + (y1 - y0) * (x - x0) / (x1 - x0);
}

/* For a number of ranks that was measured. */
static struct sct_expectation by_size(const struct sct_baseline *baseline, const char *operation,
                                      int ranks, bool spread, double bytes) {
  int nodes = spread ? seek(baseline, operation, ranks, INT_MAX, 0)[-1].nodes
                     : seek(baseline, operation, ranks, 0, 0)->nodes;
  const struct sct_cost *first = seek(baseline, operation, ranks, nodes, 0);
  const struct sct_cost *last = seek(baseline, operation, ranks, nodes, INFINITY) - 1;
  const struct sct_cost *above = seek(baseline, operation, ranks, nodes, bytes);
  struct sct_expectation expected = {first->time, .beyond_nodes = spread != (nodes > 1)};
  if (last->bytes == 0) return expected;
  if (above > last) {
    expected.time = last->time * bytes / last->bytes;
    expected.beyond_bytes = true;
  } else if (above == first) {
    expected.beyond_bytes = fmax(bytes, WORD_BYTES) < first->bytes;
  } else {
    expected.time = between(bytes, above[-1].bytes, above[-1].time, above->bytes, above->time);
  }
  return expected;
}

static double steps(const struct sct_family *family, int ranks) {
  return family->growth == SCT_TREE ? log2(ranks) : ranks - 1;
}

struct sct_expectation sct_expect(const struct sct_baseline *baseline,
                                  const struct sct_family *family, double bytes, int ranks,
                                  bool spread) {
  const char *operation = family->measured;
  if (!has(baseline, operation)) return (struct sct_expectation){.time = NAN};
  if (family->growth == SCT_PAIR || ranks < 2) ranks = 2;
  const struct sct_cost *above = seek(baseline, operation, ranks, 0, 0);
  bool past_last = above == seek(baseline, operation, INT_MAX, 0, 0);
  int near = past_last ? above[-1].ranks : above->ranks;
  struct sct_expectation expected = by_size(baseline, operation, near, spread, bytes);
  if (near == ranks) return expected;
  if (past_last || above == seek(baseline, operation, 0, 0, 0)) {
    expected.time *= steps(family, ranks) / steps(family, near);
    expected.beyond_ranks = true;
    return expected;
  }
  struct sct_expectation below = by_size(baseline, operation, above[-1].ranks, spread, bytes);
  expected.time = between(steps(family, ranks), steps(family, above[-1].ranks), below.time,
                          steps(family, near), expected.time);
  expected.beyond_bytes |= below.beyond_bytes;
  return expected;
}
