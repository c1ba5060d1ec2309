/* From the totals of a rank's threads to the rank's own figures. */

#include "profile/pop_inputs.h"

#include <math.h>

/* The time of each thread in the children of each path, by path and thread. */
struct child_time {
  int path, thread;
  double time;
};
typedef SCT_ARRAY(struct child_time) child_times;

static int order_child_times(const void *left, const void *right) {
  const struct child_time *a = left, *b = right;
  return a->path != b->path ? SCT_ORDER(a->path, b->path)
                            : SCT_ORDER((unsigned)a->thread, (unsigned)b->thread);
}

static child_times child_times_of(const struct sct_profile *profile,
                                  const struct sct_process *process) {
  child_times times = {0};
  SCT_EACH (row, process->rows) {
    int parent = profile->paths.at[row->path].parent;
    if (parent >= 0) *SCT_PUSH(times) = (struct child_time){parent, row->thread, row->time};
  }
  SCT_SORT(times, order_child_times);
  return times;
}

/* A thread's children take from its own time on the path. Where it has none, they lie within the
 * serial interval, and the thread that took longest for them holds that up. */
static double self_time(const sct_totals *own, const child_times *children) {
  double serial = 0, most_left = 0, most_over = 0;
  for (size_t i = 0, j = 0; i < own->count || j < children->count;) {
    bool has_own = j == children->count || (i < own->count && (unsigned)own->at[i].sum.thread <=
                                                                  (unsigned)children->at[j].thread);
    int thread = has_own ? own->at[i].sum.thread : children->at[j].thread;
    double left = 0;
    if (has_own) {
      left = own->at[i].own_time - sct_amount_or(&own->at[i].sum.values, SCT_UNLISTED_TIME, 0);
      i++;
    }
    for (; j < children->count && children->at[j].thread == thread; j++)
      left -= children->at[j].time;
    if (thread == SCT_SERIAL_PHASE) {
      serial = left;
    } else {
      most_left = fmax(most_left, left);
      most_over = fmax(most_over, -left);
    }
  }
  return fmax(0, serial - most_over) + most_left;
}

/* The rule for I/O on several threads looks at one moment at a time, and at the whole rank. These
 * are the bounds that one timer's totals add to it. */
static void bound_io(const struct sct_process *process, const sct_totals *own, sct_values *sums) {
  double longest = 0, of_every_member = INFINITY;
  int members = 0;
  SCT_EACH (total, *own) {
    double io = sct_amount_or(&total->sum.values, SCT_IO_TIME, 0);
    longest = fmax(longest, io);
    if (total->sum.thread >= process->team || total->sum.thread == 0) continue;
    of_every_member = fmin(of_every_member, io);
    members++;
  }
  SCT_EACH (value, *sums) {
    /* The other threads may have been in another timer. */
    if (value->metric == SCT_SHARED_IO_TIME)
      value->amount = fmin(value->amount, sct_amount_or(sums, SCT_IO_TIME, 0) - longest);
    /* What every thread of a team does delays the team, even if they take turns. */
    if (value->metric == SCT_IO_DELAY && members > 1)
      value->amount = fmax(value->amount, of_every_member);
  }
}

/* A rank's time on a path is its serial time plus its slowest thread's. */
static struct sct_path sums_of(const struct sct_profile *profile, const struct sct_process *process,
                               const sct_totals *own) {
  struct sct_path sums = {.first_rank = process->rank,
                          .order = INT32_MAX,
                          .slowest_host = process->host,
                          .busiest_host = process->host,
                          .slowest_thread = SCT_SERIAL_PHASE};
  double serial = 0, longest = 0, parallel = 0;
  int threads = 0;
  SCT_EACH (total, *own) {
    const struct sct_row *sum = &total->sum;
    sums.calls += sum->calls;
    sums.running |= sum->running;
    sums.unstopped |= sum->unstopped;
    sums.thread_time += sum->time;
    SCT_EACH (value, sum->values) sct_values_add_thread(&profile->metrics, &sums.values, value);
    if (!total->ran) continue;
    if (sum->timer < sums.order) sums.order = sum->timer;
    if (sum->thread == SCT_SERIAL_PHASE) {
      serial = total->own_time;
      continue;
    }
    if (!threads++ || total->own_time > longest) sums.slowest_thread = sum->thread;
    longest = fmax(longest, total->own_time);
    parallel += total->own_time;
  }
  bound_io(process, own, &sums.values);
  if (sums.order < 0 || sums.order == INT32_MAX) sums.order = 0;
  sums.time = sct_spread_of(serial + longest, process->rank);
  sums.even_time = serial + (threads ? parallel / threads : 0);
  sums.pop_inputs = sct_pop_inputs_of(process, own, serial + longest);
  return sums;
}

/* Its series adds up to the rank's time, as it has the same rows. `next` goes past the path's. */
static void add_histories(struct sct_path *sums, const sct_rows *rows, size_t *next, int path) {
  for (; *next < rows->count && rows->at[*next].path <= path; ++*next) {
    const struct sct_row *row = &rows->at[*next];
    bool in_time =
        !row->enclosed && (row->thread == SCT_SERIAL_PHASE || row->thread == sums->slowest_thread);
    if (row->path == path)
      sct_history_add(&sums->history, &row->history, in_time ? SCT_SAME_RANK : SCT_SAME_TIME);
  }
}

void sct_each_path_of_rank(const struct sct_profile *profile, const struct sct_process *process,
                           sct_path_visitor *visit, void *data) {
  sct_totals totals =
      sct_fold(profile, process, (struct sct_fold){SCT_BY_PATH, SCT_APART, SCT_ALL_CONTEXTS});
  child_times all_children = child_times_of(profile, process);
  for (size_t next = 0, child = 0, row = 0; next < totals.count;) {
    int path = totals.at[next].sum.path;
    sct_totals own = {.at = &totals.at[next]};
    bool has_rows = false;
    for (; next < totals.count && totals.at[next].sum.path == path; next++, own.count++)
      has_rows |= totals.at[next].ran || totals.at[next].sum.calls;
    child_times children = {0};
    for (; child < all_children.count && all_children.at[child].path <= path; child++)
      if (all_children.at[child].path == path && !children.count++)
        children.at = &all_children.at[child];
    if (!has_rows) continue;
    struct sct_path sums = sums_of(profile, process, &own);
    sums.self = self_time(&own, &children);
    add_histories(&sums, &process->rows, &row, path);
    if (sums.history.count) sct_history_coarsen(sums.history.at, profile->run.interval);
    visit(path, &sums, data);
    sct_histories_free(&sums.history);
    free(sums.values.at);
  }
  free(all_children.at);
  sct_totals_free(&totals);
}
