#include "analysis/efficiency/efficiency.h"

#include <math.h>

const struct sct_factor_name sct_factor_names[SCT_FACTORS] = {
    [SCT_PARALLEL] = {NULL, "parallel", "parallel", "Parallel efficiency", "Parallel", NULL},
    [SCT_LOAD_BALANCE] = {NULL, "load_balance", "load_balance", "Load balance", "Load balance",
                          "some have more work than others"},
    [SCT_COMMUNICATION] = {NULL, "communication", "communication", "Communication", "Communication",
                           "even the busiest spends time in MPI"},
    [SCT_MPI_PARALLEL] = {"mpi", "parallel", "mpi_parallel", "MPI parallel efficiency", "MPI",
                          NULL},
    [SCT_MPI_LOAD_BALANCE] = {"mpi", "load_balance", "mpi_load_balance", "MPI load balance",
                              "MPI bal.", "some ranks have more work than others"},
    [SCT_MPI_COMMUNICATION] = {"mpi", "communication", "mpi_communication", "MPI communication",
                               "MPI comm.", "even the busiest rank spends time in MPI"},
    [SCT_SERIALISATION] = {NULL, "serialisation", "serialisation", "Serialisation", "Serialis.",
                           "ranks wait in turn, on any network"},
    [SCT_TRANSFER] = {NULL, "transfer", "transfer", "Transfer", "Transfer",
                      "moving data takes time"},
    [SCT_OPENMP_PARALLEL] = {"openmp", "parallel", "openmp_parallel", "OpenMP parallel efficiency",
                             "OpenMP", NULL},
    [SCT_OPENMP_SERIAL] = {"openmp", "serial", "openmp_serial", "OpenMP serial code", "OMP serial",
                           "threads idle outside parallel regions"},
    [SCT_OPENMP_LOAD_BALANCE] = {"openmp", "load_balance", "openmp_load_balance",
                                 "OpenMP load balance", "OMP bal.", "threads wait at barriers"},
    [SCT_OPENMP_OVERHEAD] = {"openmp", "overhead", "openmp_overhead", "OpenMP overhead",
                             "OMP overh.", "starting regions, critical sections and locks"},
    [SCT_DEVICE_OFFLOAD] = {NULL, "device_offload", "device_offload", "Device offload", "Offload",
                            "the host waits for its GPU, often rightly"},
};

/* Unlike fmin and fmax, it leaves an unknown value unknown. */
static double between(double least, double value, double most) {
  return value > most ? most : value < least ? least : value;
}

/* A factor is one step down from the time that the CPUs had to the time that they used. */
static void step(struct sct_efficiency *efficiency, enum sct_factor factor, double from,
                 double to) {
  efficiency->of[factor] = from > 0 ? to / from : NAN;
  efficiency->lost[factor] = from - to;
}

static struct sct_efficiency efficiency_of_inputs(const struct sct_pop_inputs *inputs, int ranks) {
  double cpus = inputs->cpus > 0 ? (double)inputs->cpus : NAN;
  double elapsed = inputs->cpus > 0 && inputs->elapsed > 0 ? inputs->elapsed : NAN;
  double useful_max = between(0, inputs->useful_max, elapsed);
  double useful = between(0, sct_work_time(inputs) / cpus, fmin(useful_max, elapsed));
  double on_host = inputs->gpu_wait > 0 ? between(0, inputs->useful_sum / cpus, useful) : useful;

  /* With one thread to a rank, time outside MPI is useful time. */
  bool plain = isnan(inputs->outside_sum) && inputs->cpus == ranks;
  double outside_max = plain ? useful_max : between(useful, inputs->outside_max, elapsed);
  double outside = plain ? useful : between(useful, inputs->outside_sum / cpus, outside_max);
  double ideal = between(outside_max, inputs->ideal, elapsed);
  double in_regions = between(useful, outside - inputs->idle / cpus, outside);
  double not_waiting = between(useful, useful + inputs->overhead / cpus, in_regions);

  struct sct_efficiency efficiency;
  step(&efficiency, SCT_PARALLEL, elapsed, on_host);
  step(&efficiency, SCT_DEVICE_OFFLOAD, useful, on_host);
  step(&efficiency, SCT_COMMUNICATION, elapsed, useful_max);
  step(&efficiency, SCT_LOAD_BALANCE, useful_max, useful);
  step(&efficiency, SCT_MPI_PARALLEL, elapsed, outside);
  step(&efficiency, SCT_MPI_COMMUNICATION, elapsed, outside_max);
  step(&efficiency, SCT_TRANSFER, elapsed, ideal);
  step(&efficiency, SCT_SERIALISATION, ideal, outside_max);
  step(&efficiency, SCT_MPI_LOAD_BALANCE, outside_max, outside);
  step(&efficiency, SCT_OPENMP_PARALLEL, outside, useful);
  step(&efficiency, SCT_OPENMP_SERIAL, outside, in_regions);
  step(&efficiency, SCT_OPENMP_LOAD_BALANCE, in_regions, not_waiting);
  step(&efficiency, SCT_OPENMP_OVERHEAD, not_waiting, useful);
  if (isnan(elapsed))
    for (int factor = 0; factor < SCT_FACTORS; factor++) step(&efficiency, factor, NAN, NAN);
  return efficiency;
}

struct sct_efficiency sct_efficiency_of(const struct sct_profile *profile, int path) {
  const struct sct_path *timer = &profile->paths.at[path];
  return efficiency_of_inputs(&timer->pop_inputs, timer->time.count);
}

struct sct_efficiency sct_efficiency_of_region(const struct sct_detail *region) {
  struct sct_efficiency efficiency =
      efficiency_of_inputs(&region->pop_inputs, region->time.all.count);
  /* A region has one figure for all that its threads lose. */
  if (region->pop_inputs.gpu_wait > 0) {
    efficiency.of[SCT_OPENMP_PARALLEL] *= efficiency.of[SCT_DEVICE_OFFLOAD];
    efficiency.lost[SCT_OPENMP_PARALLEL] += efficiency.lost[SCT_DEVICE_OFFLOAD];
  }
  return efficiency;
}

struct sct_factor_tree sct_factor_tree_of(const struct sct_profile *profile) {
  static const struct sct_factor_node plain[] = {{SCT_PARALLEL, 0},      {SCT_LOAD_BALANCE, 1},
                                                 {SCT_COMMUNICATION, 1}, {SCT_SERIALISATION, 2},
                                                 {SCT_TRANSFER, 2},      {SCT_DEVICE_OFFLOAD, 1}};
  static const struct sct_factor_node alone[] = {
      {SCT_PARALLEL, 0}, {SCT_LOAD_BALANCE, 1}, {SCT_COMMUNICATION, 1}, {SCT_DEVICE_OFFLOAD, 1}};
  static const struct sct_factor_node openmp[] = {{SCT_PARALLEL, 0},
                                                  {SCT_OPENMP_SERIAL, 1},
                                                  {SCT_OPENMP_LOAD_BALANCE, 1},
                                                  {SCT_OPENMP_OVERHEAD, 1},
                                                  {SCT_DEVICE_OFFLOAD, 1}};
  static const struct sct_factor_node hybrid[] = {
      {SCT_PARALLEL, 0},          {SCT_MPI_PARALLEL, 1},  {SCT_MPI_LOAD_BALANCE, 2},
      {SCT_MPI_COMMUNICATION, 2}, {SCT_SERIALISATION, 3}, {SCT_TRANSFER, 3},
      {SCT_OPENMP_PARALLEL, 1},   {SCT_OPENMP_SERIAL, 2}, {SCT_OPENMP_LOAD_BALANCE, 2},
      {SCT_OPENMP_OVERHEAD, 2},   {SCT_DEVICE_OFFLOAD, 1}};
  bool mpi = profile->run.mpi || profile->run.ranks > 1, threads = false, gpu = false;
  SCT_EACH (path, profile->paths) {
    threads |= path->pop_inputs.cpus > path->time.count && !isnan(path->pop_inputs.outside_sum);
    gpu |= path->pop_inputs.gpu_wait > 0;
  }
  /* Without MPI there is no network to split communication by. */
  const struct sct_factor_node *nodes = threads ? (mpi ? hybrid : openmp) : mpi ? plain : alone;
  size_t count = threads ? (mpi ? SCT_LENGTH(hybrid) : SCT_LENGTH(openmp))
                 : mpi   ? SCT_LENGTH(plain)
                         : SCT_LENGTH(alone);
  /* Device offload ends every tree, and is left out of a run that never waited for a GPU. */
  return (struct sct_factor_tree){nodes, gpu ? count : count - 1};
}

bool sct_is_leaf_factor(struct sct_factor_tree tree, size_t index,
                        const struct sct_efficiency *efficiency) {
  const struct sct_factor_node *node = &tree.at[index];
  bool split = index + 1 < tree.count && node[1].depth > node->depth &&
               !isnan(efficiency->lost[node[1].factor]);
  return index && !split && !isnan(efficiency->lost[node->factor]);
}

/* A rank that has no core in a call holds up the others too, so the one with most counts. */
double sct_transfer_without_core(const struct sct_rank_class *ranks, double transfer) {
  if (sct_are_crowded(ranks)) return transfer;
  return fmin(transfer, fmax(0, ranks->core_wait.max - ranks->starved.all.max));
}

double sct_run_transfer_without_core(const struct sct_profile *profile) {
  int whole = sct_main_path(profile);
  double transfer = whole < 0 ? NAN : sct_efficiency_of(profile, whole).lost[SCT_TRANSFER],
         most = 0;
  SCT_EACH (ranks, profile->rank_classes)
    if (transfer > 0) most = fmax(most, sct_transfer_without_core(ranks, transfer));
  return most;
}

const char *sct_ideal_obstacle(const struct sct_profile *profile) {
  if (profile->run.no_ideal) return profile->run.no_ideal;
  if (sct_profile_from_snapshots(profile)) return "the replay comes only with the run's report";
  SCT_EACH (path, profile->paths)
    SCT_EACH (operation, path->operations)
      if (strcmp(operation->runtime, "shmem") == 0) return "the replay cannot follow OpenSHMEM";
  return NULL;
}

const char *sct_how_to_measure(const struct sct_profile *profile, enum sct_factor factor) {
  if (profile->run.unobserved) return profile->run.unobserved;
  if (factor == SCT_SERIALISATION || factor == SCT_TRANSFER) {
    const char *obstacle = sct_ideal_obstacle(profile);
    return obstacle ? obstacle : SCT_HOW_TO_REPLAY;
  }
  return "start the program with sct run, or link it with -lsct-intercept";
}

int sct_main_path(const struct sct_profile *profile) {
  int program = sct_profile_program(profile);
  if (program >= 0) return program;
  const struct sct_path *longest = NULL;
  SCT_EACH (path, profile->paths)
    if (path->time.count && !path->unstopped && (!longest || path->time.max > longest->time.max))
      longest = path;
  return longest ? (int)(longest - profile->paths.at) : -1;
}

double sct_balanced_time(const struct sct_path *path) {
  return (path->even_time > 0 ? path->even_time : path->time.sum) / path->time.count;
}
