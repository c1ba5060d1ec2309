/* The rows of the classic report's reductions, and their order. */
#include "formats/classic/classic.h"

#include <string.h>

/* The serial phase comes last, after the parallel phase or the threads. */
static int order_threads(int a, int b) { return SCT_ORDER((unsigned)a, (unsigned)b); }

static int order_by_name(const void *left, const void *right) {
  const struct sct_reduced_row *a = *(const struct sct_reduced_row *const *)left,
                               *b = *(const struct sct_reduced_row *const *)right;
  return a->name != b->name ? strcmp(a->name, b->name) : order_threads(a->thread, b->thread);
}

void sct_classic_reduce_ranks(const struct sct_classic *table) {
  const struct sct_context *context = &table->profile->contexts.at[table->context];
  SCT_ARRAY(const struct sct_reduced_row *) reduced_rows = {0};
  SCT_EACH (reduced, table->profile->reduced_rows)
    if (reduced->context == table->context) *SCT_PUSH(reduced_rows) = reduced;
  SCT_SORT(reduced_rows, order_by_name);
  SCT_EACH (reduced, reduced_rows)
    sct_classic_reduced_row(table, 0, *reduced,
                            (*reduced)->thread == SCT_PARALLEL_PHASE ? context->thread_sum
                                                                     : context->ranks);
  free(reduced_rows.at);
}

/* A reduction over each rank's threads is listed timer by timer, but ranks come one by one. So the
 * timers are taken a window at a time, which bounds the memory. */
enum { ROWS_PER_WINDOW = 1 << 17 };

struct entry {
  int position, rank, threads;
  struct sct_reduced_row reduced;
};

struct window {
  const struct sct_classic *table;
  struct sct_map positions; /* of names */
  int first, end;
  SCT_ARRAY(struct entry) entries;
};

static int order_by_creation(const void *left, const void *right) {
  const struct sct_path *a = *(const struct sct_path *const *)left,
                        *b = *(const struct sct_path *const *)right;
  int order = SCT_ORDER(a->first_rank, b->first_rank);
  if (!order) order = SCT_ORDER(a->order, b->order);
  return order ? order : strcmp(a->name, b->name);
}

static struct sct_map number_names(const struct sct_classic *table) {
  SCT_ARRAY(const struct sct_path *) paths = {0};
  SCT_EACH (path, table->profile->paths)
    if (path->context == table->context) *SCT_PUSH(paths) = path;
  SCT_SORT(paths, order_by_creation);
  struct sct_map positions = {0};
  SCT_EACH (path, paths)
    if (sct_map_get(&positions, (uintptr_t)(*path)->name, 0) < 0)
      sct_map_put(&positions, (uintptr_t)(*path)->name, 0, (int)positions.count);
  free(paths.at);
  return positions;
}

static void collect(const struct sct_process *process, void *data) {
  struct window *window = data;
  int rank = sct_process_rank_in(process, window->table->context);
  if (!sct_classic_wants_rank(window->table, rank)) return;
  sct_reduced_rows reduced_rows =
      sct_reduced_rows_of(window->table->profile, process, window->table->context);
  SCT_EACH (reduced, reduced_rows) {
    int position = sct_map_get(&window->positions, (uintptr_t)reduced->name, 0);
    if (position < window->first || position >= window->end) continue;
    *SCT_PUSH(window->entries) = (struct entry){position, rank, process->threads, *reduced};
    reduced->counters.at = NULL;
  }
  sct_reduced_rows_free(&reduced_rows);
}

static int order_entries(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  int order = SCT_ORDER(a->position, b->position);
  if (!order) order = SCT_ORDER(a->rank, b->rank);
  return order ? order : order_threads(a->reduced.thread, b->reduced.thread);
}

bool sct_classic_reduce_threads(const struct sct_classic *table, const struct sct_view *view) {
  struct window window = {.table = table, .positions = number_names(table)};
  int ranks =
      table->profile->choices.rank < 0 ? table->profile->contexts.at[table->context].ranks : 1;
  int width = ROWS_PER_WINDOW / (ranks > 0 ? ranks : 1) + 1;
  bool good = true;
  for (; good && window.first < (int)window.positions.count; window.first = window.end) {
    window.end = window.first + width;
    good = sct_each_process(view, table->context, collect, &window);
    SCT_SORT(window.entries, order_entries);
    SCT_EACH (entry, window.entries) {
      sct_classic_reduced_row(table, entry->rank, &entry->reduced,
                              entry->reduced.thread == SCT_PARALLEL_PHASE ? entry->threads : 1);
      free(entry->reduced.counters.at);
    }
    window.entries.count = 0;
  }
  free(window.entries.at);
  sct_map_free(&window.positions);
  return good;
}
