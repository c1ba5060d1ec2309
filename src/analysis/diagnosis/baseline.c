#include "analysis/diagnosis/baseline.h"

#include <string.h>

int sct_cost_order(const void *a, const void *b) {
  const struct sct_cost *one = a, *other = b;
  int order = strcmp(one->operation, other->operation);
  if (!order) order = SCT_ORDER(one->ranks, other->ranks);
  if (!order) order = SCT_ORDER(one->nodes, other->nodes);
  return order ? order : SCT_ORDER(one->bytes, other->bytes);
}

void sct_baseline_free(struct sct_baseline *baseline) {
  if (!baseline) return;
  SCT_EACH (host, baseline->hosts) free(*host);
  SCT_EACH (cost, baseline->costs) free(cost->operation);
  free(baseline->hosts.at);
  free(baseline->costs.at);
  free(baseline->processor);
  free(baseline->mpi_library);
  free(baseline);
}
