#include "profile/threads.h"

#include <math.h>

struct sct_child_time {
  int path, thread;
  double time;
};

static int order_child_times(const void *left, const void *right) {
  const struct sct_child_time *a = left, *b = right;
  return a->path != b->path ? SCT_ORDER(a->path, b->path) : SCT_ORDER(a->thread, b->thread);
}

struct sct_children sct_children_of(const struct sct_profile *profile,
                                    const struct sct_process *process) {
  struct sct_children children = {0};
  SCT_EACH (row, process->rows) {
    int parent = profile->paths.at[row->path].parent;
    if (parent >= 0)
      *SCT_PUSH(children.times) = (struct sct_child_time){parent, row->thread, row->time};
  }
  SCT_SORT(children.times, order_child_times);
  for (size_t i = 0; i < children.times.count; i++)
    if (!i || children.times.at[i].path != children.times.at[i - 1].path)
      sct_map_put(&children.first_of_path, (uint64_t)children.times.at[i].path, 0, (int)i);
  return children;
}

void sct_children_free(struct sct_children *children) {
  sct_map_free(&children->first_of_path);
  free(children->times.at);
}

/* A thread's children take from its own time on the path. Where it has none, they lie within the
 * serial interval, and the thread that took longest for them holds that up. */
static double self_time(const struct sct_path_rows *own, const struct sct_children *children) {
  int path = own->rows[0].path, first = sct_map_get(&children->first_of_path, (uint64_t)path, 0);
  size_t i = 0, j = first < 0 ? children->times.count : (size_t)first;
  const struct sct_child_time *child = children->times.at;
  double serial = 0, most_left = 0, most_over = 0;
  for (;;) {
    int row_thread = i < own->row_count ? own->rows[i].thread : SCT_MAX_THREADS;
    int child_thread =
        j < children->times.count && child[j].path == path ? child[j].thread : SCT_MAX_THREADS;
    int thread = row_thread < child_thread ? row_thread : child_thread;
    if (thread == SCT_MAX_THREADS) return fmax(0, serial - most_over) + most_left;
    double left = 0;
    for (; i < own->row_count && own->rows[i].thread == thread; i++)
      left += own->rows[i].enclosed ? 0 : own->rows[i].time;
    for (; j < children->times.count && child[j].path == path && child[j].thread == thread; j++)
      left -= child[j].time;
    if (thread == SCT_SERIAL_PHASE) {
      serial = left;
    } else {
      most_left = fmax(most_left, left);
      most_over = fmax(most_over, -left);
    }
  }
}

static void add_counts(struct sct_path *sums, const struct sct_row *row) {
  sums->thread_time += row->time;
  SCT_EACH (tally, row->tallies) sct_tallies_add(&sums->tallies, tally);
}

struct sct_path sct_fold_threads(const struct sct_path_rows *own,
                                 const struct sct_children *children) {
  int rank = own->process->rank, threads = 0, last_thread = SCT_SERIAL_PHASE;
  struct sct_path sums = {.first_rank = rank,
                          .order = own->rows[0].timer < 0 ? 0 : own->rows[0].timer,
                          .slowest_host = own->process->host,
                          .self = self_time(own, children),
                          .usage = sct_usage_of(own)};
  sums.time = sct_spread_of(sct_rank_time(own->rows, own->row_count, &sums.slowest_thread), rank);
  double parallel = 0;
  for (const struct sct_row *row = own->rows; row < own->rows + own->row_count; row++) {
    sums.calls += row->calls;
    sums.running |= row->running;
    sums.unstopped |= row->unstopped;
    /* The serial interval has counted what thread 0 did within it, and shares what the others did.
     */
    if (!row->enclosed || (row->thread > 0 && !own->share_count)) add_counts(&sums, row);
    if (row->enclosed) continue;
    *(row->thread == SCT_SERIAL_PHASE ? &sums.even_time : &parallel) += row->time;
    threads += row->thread != last_thread;
    last_thread = row->thread;
  }
  if (threads) sums.even_time += parallel / threads;
  for (size_t i = 0; i < own->share_count; i++) add_counts(&sums, &own->shares[i]);
  return sums;
}
