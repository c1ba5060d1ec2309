/* The metric table: whatever is measured per timer beside its time and calls.
 *
 * Merging, packing and the formats walk this table, so a new metric needs only its row and the
 * code that measures it. doc/architecture.md has the recipe. */
#ifndef SCT_PROFILE_METRICS_H
#define SCT_PROFILE_METRICS_H

#include "base/memory.h"
#include "base/text.h"

/* The numbers of these three are in snapshots. */
enum sct_merge_rule { SCT_SUM, SCT_MAXIMUM };
enum sct_metric_scope { SCT_PER_THREAD, SCT_PER_RANK, SCT_PER_NODE };
/* Events and the program's counters are together called counters, as in SCT 1.0's formats. */
enum sct_metric_origin { SCT_FROM_LIBSCT, SCT_FROM_EVENT, SCT_FROM_PROGRAM };

struct sct_metric {
  const char *name;
  const char *unit;  /* "s", "B", or "" for a count */
  const char *label; /* for people */
  int merge;         /* enum sct_merge_rule */
  int scope;         /* enum sct_metric_scope: threads that see one value do not add it up */
  int origin;        /* enum sct_metric_origin */
  bool inclusive;    /* a timer's value includes its children's */
  bool internal;     /* an input of the efficiencies or the diagnosis, which tables leave out */
};

/* Seconds. A range whose calls are shorter than this on average stops being timed. */
#define SCT_SHORTEST_RANGE 1e-6

/* These have the same numbers in every profile. Other metrics get the numbers that follow. */
enum sct_built_in_metric {
  SCT_MPI_TIME, /* or in OpenSHMEM. Every row that libsct-intercept observed has this one */
  SCT_OPENMP_WAIT,
  SCT_OPENMP_OVERHEAD_TIME,
  SCT_REGION_TIME,
  SCT_REGION_THREAD_TIME,
  SCT_REGION_MPI_TIME,
  SCT_IDEAL_WAIT,
  SCT_USEFUL_INSTRUCTIONS,
  SCT_USEFUL_CYCLES,
  SCT_IO_TIME,
  SCT_BYTES_READ,
  SCT_BYTES_WRITTEN,
  SCT_MPI_IO_TIME, /* is part of both SCT_MPI_TIME and SCT_IO_TIME */
  /* These three come from the rule for a threaded rank, in core/runtimes/rank_rule.h. */
  SCT_IO_DELAY,       /* for how long I/O held the rank up. If it is absent, all I/O did */
  SCT_SHARED_IO_TIME, /* of SCT_IO_TIME: what counts more than once, as threads did I/O together */
  SCT_JOIN_MPI_TIME,  /* thread time at the end of a region, while a teammate was in MPI */
  /* Self time is a timer's time, less its children's and this. See core/timers/unlisted.h. */
  SCT_UNLISTED_TIME,
  SCT_UNFOLLOWED_WAIT, /* of SCT_IDEAL_WAIT: what the replay has not seen, or could not follow */
  SCT_UNTIMED_CALLS,   /* of a range that is too short. Their time is in its parent's self time */
  SCT_MEMORY_GROWTH,
  SCT_GPU_WAIT,
  /* Of what a timer launched, whenever the device did it. */
  SCT_GPU_TIME,
  SCT_GPU_BUSY, /* kernels that ran side by side on a device count once */
  SCT_GPU_COPY_TIME,
  SCT_GPU_COPY_BYTES,
  SCT_GPU_IDLE, /* while the timer was open, on all devices of the rank at once */
  /* These are of a whole rank, and not of a timer. */
  SCT_CPU_TIME,
  SCT_CORE_WAIT,
  SCT_PEAK_MEMORY,
  SCT_MAIN_CORE_WAIT, /* of the main thread alone, and only if it hardly slept */
  SCT_KERNEL_TIME,    /* of SCT_CPU_TIME */
  SCT_PAGE_FAULTS,
  /* Only if a cgroup's quota held the rank up. Its size is absent if the rank cannot see it. */
  SCT_THROTTLED, /* of the whole cgroup, summed over its CPUs */
  SCT_CPU_QUOTA,
  SCT_BUILT_IN_METRICS
};
extern const struct sct_metric sct_built_in_metrics[SCT_BUILT_IN_METRICS];
/* -1 if there is none of that name. */
int sct_find_built_in_metric(const char *name);

/* The rows of a profile's table that follow the built-in ones. */
typedef SCT_ARRAY(struct sct_metric) sct_metrics;

static inline int sct_metric_count(const sct_metrics *table) {
  return SCT_BUILT_IN_METRICS + (int)table->count;
}

static inline const struct sct_metric *sct_metric_at(const sct_metrics *table, int metric) {
  return metric < SCT_BUILT_IN_METRICS ? &sct_built_in_metrics[metric]
                                       : &table->at[metric - SCT_BUILT_IN_METRICS];
}

static inline bool sct_is_counter(const struct sct_metric *metric) {
  return metric->origin != SCT_FROM_LIBSCT;
}

/* The row of an event, or of one of the program's counters. */
struct sct_metric sct_counter_metric(const char *name, bool event);
/* Events are matched to their role by the end of their name, as in sde:::LIB::PAPI_TOT_INS. */
bool sct_event_has_role(const char *event, const char *role);

/* What a timer measured of one metric. Only counters have extremes over single calls, as amounts
 * and per second; for other metrics they are NAN. */
struct sct_value {
  int metric;
  double amount, min, max, min_rate, max_rate;
};
/* By metric. One that is absent was not measured, or never rose above 0. */
typedef SCT_ARRAY(struct sct_value) sct_values;

struct sct_value sct_value_of(int metric, double amount);
/* For SCT_SORT. */
int sct_order_values(const void *left, const void *right);
/* NULL if it is absent. */
const struct sct_value *sct_values_find(const sct_values *values, int metric);
double sct_amount_or(const sct_values *values, int metric, double otherwise);

/* The time in which a rank did I/O on any thread, summed over the ranks. */
double sct_io_duration(const sct_values *values);
/* Both merge by the metric's rule. The second is for another thread of the same rank. */
void sct_values_add(const sct_metrics *table, sct_values *into, const struct sct_value *value);
void sct_values_add_thread(const sct_metrics *table, sct_values *into,
                           const struct sct_value *value);

#endif
