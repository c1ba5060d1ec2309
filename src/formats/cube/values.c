/* Each rank's exclusive values, as a block in the temporary file. */
#include "formats/cube/cube.h"
#include "profile/fold.h"

#include <math.h>

struct spooling {
  struct sct_cube *cube;
  FILE *spool;
  struct sct_map hosts;
  size_t threads;
  SCT_ARRAY(double) block;
};

static void add(struct spooling *spooling, int metric, int node, size_t thread, double value) {
  int row = sct_cube_row(spooling->cube, metric, node);
  if (row >= 0 && isfinite(value))
    spooling->block.at[(size_t)row * spooling->threads + thread] += value;
}

static void add_total(const struct sct_row *total, struct spooling *spooling) {
  int node = spooling->cube->node_of_path[total->path];
  size_t thread = (size_t)total->thread;
  add(spooling, SCT_CUBE_TIME, node, thread, total->time);
  add(spooling, SCT_CUBE_VISITS, node, thread, (double)total->calls);
  SCT_EACH (measured, total->values)
    add(spooling, SCT_CUBE_OWN_METRICS + measured->metric, node, thread, measured->amount);
}

/* A timer's loss holds that of its children, so it is taken from the parent's. */
static void add_loss(struct spooling *spooling, int path, enum sct_cube_loss loss, size_t thread,
                     double seconds) {
  const struct sct_cube *cube = spooling->cube;
  int node = sct_cube_loss_node(cube, path, loss);
  if (node < 0) return;
  add(spooling, SCT_CUBE_TIME, node, thread, seconds);
  int parent = sct_enclosing_path(cube->profile, path, sct_profile_program(cube->profile));
  node = parent < 0 ? -1 : sct_cube_loss_node(cube, parent, loss);
  if (node >= 0) add(spooling, SCT_CUBE_TIME, node, thread, -seconds);
}

static void add_runtime_losses(struct spooling *spooling, int path, size_t thread,
                               const sct_values *values) {
  add_loss(spooling, path, SCT_CUBE_WAIT, thread, sct_amount_or(values, SCT_OPENMP_WAIT, 0));
  add_loss(spooling, path, SCT_CUBE_OVERHEAD, thread,
           sct_amount_or(values, SCT_OPENMP_OVERHEAD_TIME, 0));
}

/* The team's other threads idle for as much of the main thread's time as they were in no region. */
static void add_idle_threads(struct spooling *spooling, const struct sct_row *serial, size_t team) {
  if (sct_cube_loss_node(spooling->cube, serial->path, SCT_CUBE_IDLE) < 0) return;
  size_t row = (size_t)sct_cube_row(spooling->cube, SCT_CUBE_TIME,
                                    spooling->cube->node_of_path[serial->path]);
  for (size_t thread = 1; thread < team && thread < spooling->threads; thread++) {
    double *time = &spooling->block.at[row * spooling->threads + thread],
           idle = fmax(0, serial->time - *time);
    *time += idle;
    add_loss(spooling, serial->path, SCT_CUBE_IDLE, thread, idle);
  }
}

/* Operations are recorded per rank. They go to the first thread that ran their timer. */
static void add_operation(struct spooling *spooling, int path, const char *name,
                          const struct sct_bin *bin) {
  const struct sct_cube *cube = spooling->cube;
  size_t row = (size_t)sct_cube_row(cube, SCT_CUBE_VISITS, cube->node_of_path[path]), thread = 0;
  while (thread < spooling->threads && spooling->block.at[row * spooling->threads + thread] == 0)
    thread++;
  if (thread == spooling->threads) thread = 0;
  int node = sct_cube_operation_node(cube, path, name);
  add(spooling, SCT_CUBE_TIME, node, thread, bin->time);
  add(spooling, SCT_CUBE_VISITS, node, thread, (double)bin->calls);
  add(spooling, SCT_CUBE_BYTES, node, thread, bin->bytes);
}

/* Takes from each node what its children hold. A timer may hold less than they do: it was open on
 * another thread, or they overlap. Its own part is then 0. Only users' counts can be negative. */
static void make_exclusive(struct spooling *spooling, int index) {
  const struct sct_cube *cube = spooling->cube;
  const struct sct_cube_metric *metric = &cube->metrics.at[index];

  size_t threads = spooling->threads;
  double *below = sct_alloc(metric->nodes.count * threads, sizeof *below);
  for (size_t row = metric->nodes.count; row-- > 0;) {
    int parent = cube->nodes.at[metric->nodes.at[row]].parent;
    size_t above = parent < 0 ? 0 : (size_t)sct_cube_row(cube, index, parent) - metric->first_row;
    double *values = &spooling->block.at[(metric->first_row + row) * threads];
    for (size_t thread = 0; thread < threads; thread++) {
      double children = below[row * threads + thread], own = values[thread] - children;
      values[thread] = own > 0 || (metric->any_sign && values[thread] != 0) ? own : 0;
      if (parent >= 0) below[above * threads + thread] += values[thread] + children;
    }
  }
  free(below);
}

static void begin_block(struct spooling *spooling, int rank, int threads, const char *host) {
  struct sct_cube *cube = spooling->cube;
  if (sct_map_get(&spooling->hosts, (uintptr_t)host, 0) < 0)
    sct_map_put(&spooling->hosts, (uintptr_t)host, 0, rank);
  *SCT_PUSH(cube->ranks) =
      (struct sct_cube_rank){.rank = rank,
                             .threads = threads,
                             .host = host,
                             .host_order = sct_map_get(&spooling->hosts, (uintptr_t)host, 0),
                             .block = (off_t)(cube->locations * cube->rows * sizeof(double))};
  spooling->threads = (size_t)threads;
  cube->locations += spooling->threads;
  spooling->block.count = 0;
  SCT_EXTEND(spooling->block, cube->rows * spooling->threads);
}

static void end_block(struct spooling *spooling) {
  int rank = spooling->cube->ranks.at[spooling->cube->ranks.count - 1].rank;
  SCT_EACH (detail, spooling->cube->details)
    add(spooling, detail->metric, detail->node, 0,
        sct_cube_detail_time(spooling->cube, detail, rank));
  for (int metric = 0; metric < (int)spooling->cube->metrics.count; metric++)
    if (spooling->cube->metrics.at[metric].inclusive) make_exclusive(spooling, metric);
  fwrite(spooling->block.at, sizeof(double), spooling->block.count, spooling->spool);
}

static int threads_of(const struct sct_process *process) {
  int last = process->threads > 0 ? process->threads - 1 : 0;
  SCT_EACH (row, process->rows) last = row->thread > last ? row->thread : last;
  SCT_EACH (row, process->worker_rows) last = row->thread > last ? row->thread : last;
  return last + 1;
}

static void spool_process(const struct sct_process *process, void *data) {
  struct spooling *spooling = data;
  begin_block(spooling, process->rank, threads_of(process), process->host);
  sct_totals totals = sct_fold(spooling->cube->profile, process,
                               (struct sct_fold){SCT_BY_PATH, SCT_MERGED, SCT_ALL_CONTEXTS});
  SCT_EACH (total, totals) add_total(&total->sum, spooling);
  if (process->observed && process->team > 1) {
    SCT_EACH (total, totals)
      add_runtime_losses(spooling, total->sum.path, (size_t)total->sum.thread, &total->sum.values);
    SCT_EACH (row, process->rows)
      if (row->thread == SCT_SERIAL_PHASE) add_idle_threads(spooling, row, (size_t)process->team);
  }
  sct_totals_free(&totals);
  SCT_EACH (row, process->operations) add_operation(spooling, row->path, row->name, &row->bin);
  end_block(spooling);
}

static void spool_sums(struct spooling *spooling) {
  const struct sct_profile *profile = spooling->cube->profile;
  spooling->cube->summed = true;
  begin_block(spooling, 0, 1, NULL);
  for (int index = 0; index < (int)profile->paths.count; index++) {
    const struct sct_path *path = &profile->paths.at[index];
    double time = fmax(path->thread_time, path->time.sum);
    add_total(
        &(struct sct_row){
            .path = index, .calls = path->calls, .time = time, .values = path->values},
        spooling);

    SCT_EACH (operation, path->operations) {
      struct sct_bin all = {
          .calls = operation->calls, .bytes = operation->bytes, .time = operation->time.sum};
      add_operation(spooling, index, operation->name, &all);
    }
  }
  end_block(spooling);
}

static int order_ranks(const void *left, const void *right) {
  const struct sct_cube_rank *a = left, *b = right;
  int order = SCT_ORDER(a->host_order, b->host_order);
  return order ? order : SCT_ORDER(a->rank, b->rank);
}

bool sct_cube_spool(struct sct_cube *cube, const struct sct_view *view, FILE *spool) {
  struct spooling spooling = {.cube = cube, .spool = spool};
  bool good = sct_each_process(view, SCT_ALL_CONTEXTS, spool_process, &spooling);
  if (good && !cube->ranks.count) spool_sums(&spooling);
  SCT_SORT(cube->ranks, order_ranks);
  free(spooling.block.at);
  sct_map_free(&spooling.hosts);
  return good;
}
