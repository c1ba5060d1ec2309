/* Each thread keeps a running total of every metric that it has measured. Times are in ticks. */
#ifndef SCT_CORE_TOTALS_H
#define SCT_CORE_TOTALS_H

#include "core/thread.h"

#include <string.h>

static inline bool sct_is_in_ticks(int metric) {
  return strcmp(sct_registry_metric(metric)->unit, "s") == 0;
}

void sct_thread_use_metric(struct sct_thread *self, int metric);

/* For the calling thread. */
static inline void sct_thread_add(struct sct_thread *self, int metric, double amount) {
  if (__builtin_expect(!self->uses[metric], 0)) sct_thread_use_metric(self, metric);
  SCT_ADD(self->totals[metric], amount);
}

/* The metric that the time in a state counts for. Useful time is what is left, and has none. */
static inline int sct_metric_of_state(enum sct_thread_state state) {
  static const int metrics[] = {[SCT_STATE_USEFUL] = -1,
                                [SCT_STATE_MPI] = SCT_MPI_TIME,
                                [SCT_STATE_WAITING] = SCT_OPENMP_WAIT,
                                [SCT_STATE_OVERHEAD] = SCT_OPENMP_OVERHEAD_TIME};
  return metrics[state];
}

/* Adds the time that the calling thread has been in its state to that state's total. */
static inline void sct_thread_settle(struct sct_thread *self, uint64_t now) {
  enum sct_thread_state state = SCT_LOAD(self->state);
  int64_t ticks = (int64_t)(now - SCT_LOAD(self->since));
  SCT_STORE(self->since, now);
  if (state == SCT_STATE_USEFUL || ticks < 0) return;
  sct_thread_add(self, sct_metric_of_state(state), (double)ticks);
  if (state == SCT_STATE_MPI && SCT_LOAD(self->in_region))
    sct_thread_add(self, SCT_REGION_MPI_TIME, (double)ticks);
}

#endif
