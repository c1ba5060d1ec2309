#include "profile/process.h"
#include "profile/fields.h"

#include <math.h>
#include <string.h>

void sct_row_free(struct sct_row *row) {
  sct_free_lists(sct_row_fields, row);
  *row = (struct sct_row){0};
}

void sct_process_free(struct sct_process *process) {
  sct_free_lists(sct_process_fields, process);
  *process = (struct sct_process){0};
}

void sct_row_add(const struct sct_profile *profile, struct sct_row *into,
                 const struct sct_row *from) {
  bool first = !into->calls && into->time == 0;
  into->min = first ? from->min : fmin(into->min, from->min);
  into->max = first ? from->max : fmax(into->max, from->max);
  into->calls += from->calls;
  into->time += from->time;
  into->running |= from->running;
  into->unstopped |= from->unstopped;
  into->running_for = fmax(into->running_for, from->running_for);
  SCT_EACH (value, from->values) sct_values_add(&profile->metrics, &into->values, value);
}

double sct_row_useful(const struct sct_row *row) {
  double useful = row->time - sct_amount_or(&row->values, SCT_MPI_TIME, NAN) -
                  sct_amount_or(&row->values, SCT_OPENMP_WAIT, 0) -
                  sct_amount_or(&row->values, SCT_OPENMP_OVERHEAD_TIME, 0) -
                  sct_amount_or(&row->values, SCT_GPU_WAIT, 0);
  return useful < 0 ? 0 : useful;
}

static int order_rows(const void *left, const void *right) {
  const struct sct_row *a = left, *b = right;
  int order = SCT_ORDER(a->path, b->path);
  if (!order) order = SCT_ORDER(a->thread, b->thread);
  if (!order) order = SCT_ORDER(a->timer, b->timer);
  return order ? order : SCT_ORDER(a->enclosed, b->enclosed);
}

static void sort_rows(const struct sct_profile *profile, sct_rows *rows) {
  SCT_SORT(*rows, order_rows);
  size_t kept = 0;
  SCT_EACH (row, *rows) {
    SCT_SORT(row->values, sct_order_values);
    if (kept && order_rows(&rows->at[kept - 1], row) == 0) {
      sct_row_add(profile, &rows->at[kept - 1], row);
      sct_history_add(&rows->at[kept - 1].history, &row->history, SCT_SAME_RANK);
      sct_row_free(row);
    } else {
      /* Moved, not copied, so that the process can still be freed if memory runs out. */
      struct sct_row moved = *row;
      *row = (struct sct_row){0};
      rows->at[kept++] = moved;
    }
  }
  rows->count = kept;
}

static int order_operations(const void *left, const void *right) {
  const struct sct_operation_row *a = left, *b = right;
  int order = SCT_ORDER(a->path, b->path);
  if (!order) order = strcmp(a->name, b->name);
  if (!order) order = SCT_ORDER(a->bin.size_class, b->bin.size_class);
  return order ? order : SCT_ORDER(a->bin.peers_class, b->bin.peers_class);
}

static int order_memberships(const void *left, const void *right) {
  const struct sct_membership *a = left, *b = right;
  return SCT_ORDER(a->context, b->context);
}

static int order_detail_rows(const void *left, const void *right) {
  const struct sct_detail_row *a = left, *b = right;
  return a->path != b->path ? SCT_ORDER(a->path, b->path)
                            : sct_order_details(&a->detail, &b->detail);
}

static void sort_details(struct sct_process *process) {
  SCT_SORT(process->details, order_detail_rows);
  sct_details own = {0};
  size_t kept = 0;
  for (size_t next = 0; next < process->details.count; own.count = 0) {
    int path = process->details.at[next].path;
    while (next < process->details.count && process->details.at[next].path == path)
      *SCT_PUSH(own) = process->details.at[next++].detail;
    sct_details_settle(&own, true);
    SCT_EACH (detail, own) process->details.at[kept++] = (struct sct_detail_row){path, *detail};
  }
  process->details.count = kept;
  free(own.at);
}

void sct_process_sort(const struct sct_profile *profile, struct sct_process *process) {
  sort_rows(profile, &process->rows);
  sort_rows(profile, &process->worker_rows);
  sort_details(process);
  SCT_SORT(process->memberships, order_memberships);
  SCT_SORT(process->operations, order_operations);
  size_t kept = 0;
  SCT_EACH (row, process->operations) {
    if (kept && order_operations(&process->operations.at[kept - 1], row) == 0)
      sct_bin_add(&process->operations.at[kept - 1].bin, &row->bin);
    else
      process->operations.at[kept++] = *row;
  }
  process->operations.count = kept;
}

int sct_process_rank_in(const struct sct_process *process, int context) {
  if (!process->memberships.count) return -1;
  const struct sct_membership key = {.context = context},
                              *found =
                                  bsearch(&key, process->memberships.at, process->memberships.count,
                                          sizeof key, order_memberships);
  return found ? found->rank : -1;
}
