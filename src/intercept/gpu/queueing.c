#include "intercept/gpu/queueing.h"

#include <stdatomic.h>
#include <stdbool.h>

/* To queue a kernel or a copy takes far less. */
enum { LONGEST_QUEUEING_NS = 50000 };
/* A prime, as the keys are aligned addresses. */
enum { REMEMBERED = 16381, MOST_PROBES = 8 };

/* A kernel or a graph that has been launched before. Threads that race here can only take a launch
 * for the first one, which counts as work. */
static struct launched {
  _Atomic uintptr_t key;
  _Atomic uint64_t quickest;
} launched[REMEMBERED];

/* NULL the first time, when the host loads the kernel or uploads the graph, which is work. */
static struct launched *recall(uintptr_t key, uint64_t taken) {
  struct launched *entry = NULL;
  for (uintptr_t probe = 0; probe < MOST_PROBES; probe++) {
    entry = &launched[(key + probe) % REMEMBERED];
    uintptr_t found = entry->key;
    if (found == key) return entry;
    if (!found) break;
  }
  entry->quickest = taken;
  entry->key = key;
  return NULL;
}

uint64_t sct_wait_in_copy(uint64_t taken) { return taken > LONGEST_QUEUEING_NS ? taken : 0; }

uint64_t sct_wait_in_launch(const CUpti_CallbackData *call, uint64_t taken) {
  /* Each context loads a kernel for itself. A call that fills memory names no kernel. */
  const char *name = call->symbolName ? call->symbolName : call->functionName;
  bool is_loaded = recall((uintptr_t)name + (uintptr_t)call->context, taken);
  return is_loaded && taken > LONGEST_QUEUEING_NS ? taken : 0;
}

/* To queue a large graph takes long, so its quickest launch is the measure. */
uint64_t sct_wait_in_graph_launch(const CUpti_CallbackData *call, uint64_t taken) {
  const cuGraphLaunch_params *parameters = call->functionParams;
  struct launched *graph = parameters ? recall((uintptr_t)parameters->hGraph, taken) : NULL;
  if (!graph) return 0;
  uint64_t quickest = graph->quickest;
  if (taken < quickest) graph->quickest = taken;
  return taken > 2 * quickest + LONGEST_QUEUEING_NS ? taken - quickest : 0;
}
