#include "profile/fold.h"

/* A row, and the total that it goes to. */
struct entry {
  const struct sct_row *row;
  int context, thread;
  uint64_t key;
  bool of_worker;
  size_t position;
};
typedef SCT_ARRAY(struct entry) entries;

static int order_totals(const struct entry *a, const struct entry *b) {
  /* As an unsigned number, the serial phase comes last. */
  return a->key != b->key ? SCT_ORDER(a->key, b->key)
                          : SCT_ORDER((unsigned)a->thread, (unsigned)b->thread);
}

static int order_entries(const void *left, const void *right) {
  const struct entry *a = left, *b = right;
  int order = order_totals(a, b);
  return order ? order : SCT_ORDER(a->position, b->position);
}

static entries entries_of(const struct sct_profile *profile, const struct sct_process *process,
                          struct sct_fold how) {
  struct sct_map first_of_name = {0};
  for (size_t i = how.key == SCT_BY_NAME ? process->timers.count : 0; i-- > 0;)
    sct_map_put(&first_of_name, (uintptr_t)process->timers.at[i], 0, (int)i);
  entries all = {0};
  size_t workers = how.key == SCT_BY_PATH ? process->worker_rows.count : 0;
  /* Workers' rows come first, and a thread's serial phase before its enclosed rows. */
  for (size_t i = 0; i < workers + process->rows.count; i++) {
    const struct sct_row *row =
        i < workers ? &process->worker_rows.at[i] : &process->rows.at[i - workers];
    struct entry entry = {row,         profile->paths.at[row->path].context,
                          row->thread, (uint64_t)row->path,
                          i < workers, i};
    bool serial = row->thread == SCT_SERIAL_PHASE;
    if (how.context != SCT_ALL_CONTEXTS && entry.context != how.context) continue;
    if (how.phases == (serial ? SCT_PARALLEL_ONLY : SCT_SERIAL_ONLY)) continue;
    if (how.key != SCT_BY_PATH && row->timer < 0) continue;
    if (how.key == SCT_BY_TIMER) entry.key = sct_map_pair(entry.context, row->timer);
    if (how.key == SCT_BY_NAME)
      entry.key = sct_map_pair(
          entry.context, sct_map_get(&first_of_name, (uintptr_t)process->timers.at[row->timer], 0));
    if (serial && how.phases == SCT_MERGED) entry.thread = 0;
    *SCT_PUSH(all) = entry;
  }
  sct_map_free(&first_of_name);
  SCT_SORT(all, order_entries);
  return all;
}

sct_totals sct_fold(const struct sct_profile *profile, const struct sct_process *process,
                    struct sct_fold how) {
  entries all = entries_of(profile, process, how);
  sct_totals totals = {0};
  struct sct_total *total = NULL;
  bool has_worker_row = false;
  SCT_EACH (entry, all) {
    const struct sct_row *row = entry->row;
    if (!total || order_totals(entry - 1, entry) != 0) {
      total = SCT_PUSH(totals);
      total->context = entry->context;
      total->sum =
          (struct sct_row){.path = row->path, .timer = row->timer, .thread = entry->thread};
      if (how.key == SCT_BY_NAME) total->sum.timer = (int)(uint32_t)entry->key;
      has_worker_row = false;
    }
    has_worker_row |= entry->of_worker;
    /* What encloses a row is thread 0's serial interval, or another thread's row as a worker. */
    bool counted = how.key == SCT_BY_PATH && row->enclosed && (row->thread == 0 || has_worker_row);
    struct sct_row part = counted ? (struct sct_row){.calls = row->calls,
                                                     .min = row->min,
                                                     .max = row->max,
                                                     .running = row->running}
                                  : *row;
    if (entry->of_worker)
      part = (struct sct_row){
          .time = row->time, .min = row->min, .max = row->max, .values = row->values};
    sct_row_add(profile, &total->sum, &part);
    if (entry->of_worker || row->enclosed) continue;
    if (!total->ran && how.key == SCT_BY_PATH) total->sum.timer = row->timer;
    total->ran = true;
    total->own_time += row->time;
  }
  free(all.at);
  return totals;
}

void sct_totals_free(sct_totals *totals) {
  SCT_EACH (total, *totals) sct_row_free(&total->sum);
  free(totals->at);
  *totals = (sct_totals){0};
}
