/* Cube's call tree and metrics for a profile. */
#include "formats/cube/cube.h"

#include <string.h>

enum region_kind { TIMER, OPERATION, GROUPING, DETAIL };

static const struct sct_operation losses[SCT_CUBE_LOSSES] = {
    [SCT_CUBE_WAIT] = {.name = "OpenMP waiting", .role = "barrier", .runtime = "openmp"},
    [SCT_CUBE_OVERHEAD] = {.name = "OpenMP overhead", .role = "critical", .runtime = "openmp"},
    [SCT_CUBE_IDLE] = {.name = "OpenMP idle threads",
                       .role = "implicit barrier",
                       .runtime = "openmp"},
};

static struct sct_cube_region region_of(enum region_kind kind, const char *name,
                                        const struct sct_operation *operation) {
  if (kind == TIMER || kind == DETAIL) return (struct sct_cube_region){name, "user", "function"};
  if (!operation) return (struct sct_cube_region){name, "measurement", "artificial"};
  /* Cube has no role for waits and tests. */
  return (struct sct_cube_region){name, operation->runtime,
                                  strcmp(operation->role, "wait") == 0 ? "point2point"
                                                                       : operation->role};
}

static int find_node(const struct sct_cube *cube, int parent, enum region_kind kind,
                     const char *name) {
  return sct_map_get(&cube->node_index, (uintptr_t)name, sct_map_pair(parent, (int)kind));
}

/* Finds or adds a node. Contexts of one name on different groups of ranks thus share theirs. */
static int node_for(struct sct_cube *cube, int parent, enum region_kind kind, const char *name,
                    const struct sct_operation *operation) {
  int node = find_node(cube, parent, kind, name);
  if (node >= 0) return node;
  int region = sct_map_get(&cube->region_index, (uintptr_t)name, kind);
  if (region < 0) {
    region = (int)cube->regions.count;
    *SCT_PUSH(cube->regions) = region_of(kind, name, operation);
    sct_map_put(&cube->region_index, (uintptr_t)name, kind, region);
  }
  node = (int)cube->nodes.count;
  *SCT_PUSH(cube->nodes) = (struct sct_cube_node){region, parent, 0};
  sct_map_put(&cube->node_index, (uintptr_t)name, sct_map_pair(parent, (int)kind), node);
  return node;
}

static int parent_node(struct sct_cube *cube, const struct sct_path *path) {
  if (path->parent >= 0) return cube->node_of_path[path->parent];
  if (path->context == 0) return 0;
  return node_for(cube, 0, GROUPING, cube->profile->contexts.at[path->context].name, NULL);
}

static void add_losses(struct sct_cube *cube, const struct sct_path *path, int node) {
  const struct sct_pop_inputs *inputs = &path->pop_inputs;
  bool has_losses = inputs->cpus > path->time.count || inputs->outside_sum > sct_work_time(inputs);
  for (int i = 0; has_losses && cube->by_thread && i < SCT_CUBE_LOSSES; i++)
    node_for(cube, node, OPERATION, losses[i].name, &losses[i]);
}

static void add_nodes(struct sct_cube *cube) {
  const struct sct_profile *profile = cube->profile;
  int program = sct_profile_program(profile);
  node_for(cube, -1, GROUPING, SCT_PROGRAM_TIMER, NULL);
  cube->node_of_path = sct_alloc(profile->paths.count, sizeof(int));
  int *order = sct_path_order(profile, SCT_BY_CREATION);
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[order[i]];
    int node =
        order[i] == program ? 0 : node_for(cube, parent_node(cube, path), TIMER, path->name, NULL);
    cube->node_of_path[order[i]] = node;
    SCT_EACH (operation, path->operations)
      node_for(cube, node, OPERATION, operation->name, operation);
    add_losses(cube, path, node);
  }
  free(order);
  sct_cube_choose_details(cube);
  SCT_EACH (detail, cube->details) {
    int parent =
        detail->operation ? sct_cube_operation_node(cube, detail->path, detail->operation) : -1;
    if (detail->caller >= 0) parent = cube->details.at[detail->caller].node;
    detail->node = node_for(cube, parent < 0 ? cube->node_of_path[detail->path] : parent, DETAIL,
                            detail->label, NULL);
  }
}

#define BEYOND_THE_SLOWEST                                                                         \
  ". The eight slowest ranks have their own value, and the others their mean"
#define OF_DETAIL(kind, name, text)                                                                \
  [SCT_CUBE_DETAILS + (kind)] = {name, "sec", .description = text BEYOND_THE_SLOWEST}

static const struct sct_cube_metric own_metrics[SCT_CUBE_OWN_METRICS] = {
    [SCT_CUBE_TIME] = {"time", "sec", "Time on each thread", .inclusive = true},
    [SCT_CUBE_VISITS] = {"visits", "occ", "Number of calls", .whole = true},
    [SCT_CUBE_BYTES] = {"bytes", "bytes", "Size of the messages", .whole = true},
    OF_DETAIL(SCT_FUNCTION, "sampled_time", "CPU time by function, from samples"),
    OF_DETAIL(SCT_CALL_SITE, "call_site_time", "Time of an operation by caller"),
    OF_DETAIL(SCT_OPENMP_REGION, "region_time", "Time by OpenMP region"),
    OF_DETAIL(SCT_KERNEL, "kernel_time", "GPU time by kernel"),
    OF_DETAIL(SCT_LIBRARY, "library_time", "CPU time by library, from samples"),
    [SCT_CUBE_STACKS] = {"stack_time", "sec", "Time by call stack" BEYOND_THE_SLOWEST,
                         .inclusive = true},
};

static struct sct_cube_metric cube_metric_of(const struct sct_metric *metric) {
  static const char *const origins[] = {
      [SCT_FROM_EVENT] = "PAPI event", [SCT_FROM_PROGRAM] = "Counted by the program"};
  const char *unit = metric->unit;
  return (struct sct_cube_metric){.name = metric->name,
                                  .unit = !*unit                   ? "occ"
                                          : strcmp(unit, "s") == 0 ? "sec"
                                          : strcmp(unit, "B") == 0 ? "bytes"
                                                                   : unit,
                                  .description = sct_is_counter(metric) ? origins[metric->origin]
                                                                        : metric->label,
                                  .inclusive = metric->inclusive && metric->merge == SCT_SUM,
                                  .any_sign = metric->origin == SCT_FROM_PROGRAM,
                                  .whole = metric->origin == SCT_FROM_EVENT};
}

/* A node's row needs those of its ancestors, which pass its values on. */
static void add_row(struct sct_cube *cube, int metric, int node) {
  for (; node >= 0 && sct_cube_row(cube, metric, node) < 0; node = cube->nodes.at[node].parent) {
    *SCT_PUSH(cube->metrics.at[metric].nodes) = node;
    sct_map_put(&cube->row_index, (uint64_t)metric, (uint64_t)node, 0);
  }
}

static void add_metrics(struct sct_cube *cube) {
  const struct sct_profile *profile = cube->profile;
  memcpy(SCT_EXTEND(cube->metrics, SCT_CUBE_OWN_METRICS), own_metrics, sizeof own_metrics);
  SCT_EACH (detail, cube->details) add_row(cube, detail->metric, detail->node);
  for (int i = 0; i < sct_metric_count(&profile->metrics); i++)
    *SCT_PUSH(cube->metrics) = cube_metric_of(sct_metric_of(profile, i));
  for (int node = 0; node < (int)cube->nodes.count; node++) {
    add_row(cube, SCT_CUBE_TIME, node);
    add_row(cube, SCT_CUBE_VISITS, node);
  }
  for (int path = 0; path < (int)profile->paths.count; path++) {
    SCT_EACH (operation, profile->paths.at[path].operations)
      add_row(cube, SCT_CUBE_BYTES, sct_cube_operation_node(cube, path, operation->name));
    SCT_EACH (measured, profile->paths.at[path].values)
      if (!sct_metric_of(profile, measured->metric)->internal)
        add_row(cube, SCT_CUBE_OWN_METRICS + measured->metric, cube->node_of_path[path]);
  }
}

static int order_nodes(const void *left, const void *right, void *data) {
  const struct sct_cube_node *nodes = data;
  return SCT_ORDER(nodes[*(const int *)left].id, nodes[*(const int *)right].id);
}

static void number_rows(struct sct_cube *cube) {
  SCT_EACH (metric, cube->metrics) {
    metric->first_row = cube->rows;
    if (!metric->nodes.count) continue;
    qsort_r(metric->nodes.at, metric->nodes.count, sizeof(int), order_nodes, cube->nodes.at);
    SCT_EACH (node, metric->nodes)
      sct_map_put(&cube->row_index, (uint64_t)(metric - cube->metrics.at), (uint64_t)*node,
                  (int)cube->rows++);
  }
}

void sct_cube_lay_out(struct sct_cube *cube) {
  add_nodes(cube);
  int *order = SCT_DEPTH_FIRST(cube->nodes, NULL, NULL);
  for (int id = 0; id < (int)cube->nodes.count; id++) cube->nodes.at[order[id]].id = id;
  free(order);
  add_metrics(cube);
  number_rows(cube);
}

int sct_cube_operation_node(const struct sct_cube *cube, int path, const char *name) {
  return find_node(cube, cube->node_of_path[path], OPERATION, name);
}

int sct_cube_loss_node(const struct sct_cube *cube, int path, enum sct_cube_loss loss) {
  return sct_cube_operation_node(cube, path, losses[loss].name);
}

int sct_cube_row(const struct sct_cube *cube, int metric, int node) {
  return sct_map_get(&cube->row_index, (uint64_t)metric, (uint64_t)node);
}

void sct_cube_free(struct sct_cube *cube) {
  SCT_EACH (metric, cube->metrics) free(metric->nodes.at);
  free(cube->metrics.at);
  free(cube->regions.at);
  free(cube->nodes.at);
  free(cube->ranks.at);
  free(cube->details.at);
  sct_names_free(&cube->labels);
  free(cube->node_of_path);
  sct_map_free(&cube->region_index);
  sct_map_free(&cube->node_index);
  sct_map_free(&cube->row_index);
}
