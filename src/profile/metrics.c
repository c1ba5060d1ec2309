#include "profile/metrics.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define INPUT .inclusive = true, .internal = true

const struct sct_metric sct_built_in_metrics[SCT_BUILT_IN_METRICS] = {
    [SCT_MPI_TIME] = {"mpi_time", "s", "Time in MPI", INPUT},
    [SCT_OPENMP_WAIT] = {"openmp_wait", "s", "At OpenMP barriers and for tasks", INPUT},
    [SCT_OPENMP_OVERHEAD_TIME] = {"openmp_overhead_time", "s", "Starting regions, and at locks",
                                  INPUT},
    [SCT_REGION_TIME] = {"region_time", "s", "In the parallel regions that it opened", INPUT},
    [SCT_REGION_THREAD_TIME] = {"region_thread_time", "s", "The same, times each team's size",
                                INPUT},
    [SCT_REGION_MPI_TIME] = {"region_mpi_time", "s", "In MPI within those regions", INPUT},
    [SCT_IDEAL_WAIT] = {"ideal_wait", "s", "In MPI even on an ideal network", INPUT},
    [SCT_USEFUL_INSTRUCTIONS] = {"useful_instructions", "", "Instructions in useful time", INPUT},
    [SCT_USEFUL_CYCLES] = {"useful_cycles", "", "Cycles in useful time", INPUT},
    [SCT_IO_TIME] = {"io_time", "s", "File I/O", .inclusive = true},
    [SCT_BYTES_READ] = {"bytes_read", "B", "Read", .inclusive = true},
    [SCT_BYTES_WRITTEN] = {"bytes_written", "B", "Written", .inclusive = true},
    [SCT_MPI_IO_TIME] = {"mpi_io_time", "s", "In MPI-IO", INPUT},
    [SCT_IO_DELAY] = {"io_delay", "s", "Held up by file I/O", INPUT},
    [SCT_SHARED_IO_TIME] = {"shared_io_time", "s", "In file I/O beside other threads", INPUT},
    [SCT_JOIN_MPI_TIME] = {"join_mpi_time", "s", "Waiting for MPI at the end of regions", INPUT},
    [SCT_UNLISTED_TIME] = {"unlisted_time", "s", "In children that the tree lacks",
                           .internal = true},
    [SCT_UNFOLLOWED_WAIT] = {"unfollowed_wait", "s", "In MPI, for an unknown cause", INPUT},
    [SCT_UNTIMED_CALLS] = {"untimed_calls", "", "Calls that were only counted", .internal = true},
    [SCT_MEMORY_GROWTH] = {"memory_growth", "B", "Peak memory grew", .scope = SCT_PER_RANK,
                           .inclusive = true},
    [SCT_GPU_WAIT] = {"gpu_wait", "s", "Waiting for a GPU", .inclusive = true},
    [SCT_GPU_TIME] = {"gpu_time", "s", "GPU kernels", .inclusive = true},
    [SCT_GPU_BUSY] = {"gpu_busy", "s", "GPU busy", .inclusive = true},
    [SCT_GPU_COPY_TIME] = {"gpu_copy_time", "s", "GPU copies", .inclusive = true},
    [SCT_GPU_COPY_BYTES] = {"gpu_copy_bytes", "B", "Copied by a GPU", .inclusive = true},
    [SCT_GPU_IDLE] = {"gpu_idle", "s", "GPU idle", .scope = SCT_PER_RANK, .inclusive = true},
    [SCT_CPU_TIME] = {"cpu_time", "s", "CPU time", .scope = SCT_PER_RANK},
    [SCT_CORE_WAIT] = {"core_wait", "s", "Waiting for a core", .scope = SCT_PER_RANK},
    [SCT_PEAK_MEMORY] = {"peak_memory", "B", "Peak memory", .merge = SCT_MAXIMUM,
                         .scope = SCT_PER_RANK},
    [SCT_MAIN_CORE_WAIT] = {"main_core_wait", "s", "Main thread waiting for a core",
                            .scope = SCT_PER_RANK, .internal = true},
    [SCT_KERNEL_TIME] = {"kernel_time", "s", "CPU time in the kernel", .scope = SCT_PER_RANK},
    [SCT_PAGE_FAULTS] = {"page_faults", "", "Page faults", .scope = SCT_PER_RANK},
    [SCT_THROTTLED] = {"throttled", "s", "Stopped by a CPU quota", .merge = SCT_MAXIMUM,
                       .scope = SCT_PER_RANK},
    [SCT_CPU_QUOTA] = {"cpu_quota", "", "CPU quota", .merge = SCT_MAXIMUM, .scope = SCT_PER_RANK},
};

int sct_find_built_in_metric(const char *name) {
  for (int metric = 0; metric < SCT_BUILT_IN_METRICS; metric++)
    if (strcmp(sct_built_in_metrics[metric].name, name) == 0) return metric;
  return -1;
}

struct sct_metric sct_counter_metric(const char *name, bool event) {
  return (struct sct_metric){name, "", name, .origin = event ? SCT_FROM_EVENT : SCT_FROM_PROGRAM,
                             .inclusive = true};
}

bool sct_event_has_role(const char *event, const char *role) {
  size_t length = strlen(event), wanted = strlen(role);
  return length >= wanted && strcasecmp(event + length - wanted, role) == 0;
}

struct sct_value sct_value_of(int metric, double amount) {
  return (struct sct_value){metric, amount, NAN, NAN, NAN, NAN};
}

const struct sct_value *sct_values_find(const sct_values *values, int metric) {
  SCT_EACH (value, *values)
    if (value->metric == metric) return value;
  return NULL;
}

double sct_amount_or(const sct_values *values, int metric, double otherwise) {
  const struct sct_value *value = sct_values_find(values, metric);
  return value ? value->amount : otherwise;
}

double sct_io_duration(const sct_values *values) {
  return fmax(0,
              sct_amount_or(values, SCT_IO_TIME, 0) - sct_amount_or(values, SCT_SHARED_IO_TIME, 0));
}

static void merge(sct_values *into, const struct sct_value *value, int rule) {
  struct sct_value *known = (struct sct_value *)sct_values_find(into, value->metric);
  if (!known) {
    known = SCT_PUSH(*into);
    for (; known > into->at && known[-1].metric > value->metric; known--) *known = known[-1];
    *known = *value;
    return;
  }
  known->amount =
      rule == SCT_SUM ? known->amount + value->amount : fmax(known->amount, value->amount);
  known->min = fmin(known->min, value->min);
  known->max = fmax(known->max, value->max);
  known->min_rate = fmin(known->min_rate, value->min_rate);
  known->max_rate = fmax(known->max_rate, value->max_rate);
}

void sct_values_add(const sct_metrics *table, sct_values *into, const struct sct_value *value) {
  merge(into, value, sct_metric_at(table, value->metric)->merge);
}

void sct_values_add_thread(const sct_metrics *table, sct_values *into,
                           const struct sct_value *value) {
  const struct sct_metric *metric = sct_metric_at(table, value->metric);
  merge(into, value, metric->scope == SCT_PER_THREAD ? metric->merge : SCT_MAXIMUM);
}

int sct_order_values(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_value *)left)->metric,
                   ((const struct sct_value *)right)->metric);
}
