#include "profile/ranks.h"

#include "profile/fold.h"
#include "profile/merge.h"
#include "profile/threads.h"

#include <math.h>

static struct sct_host *host_of(struct sct_profile *profile, const struct sct_process *process) {
  return sct_profile_host(profile, process->host ? process->host : "unknown");
}

static void add_to_host(struct sct_host *host, const struct sct_path *program) {
  host->time = fmax(host->time, program->time.max);
  SCT_EACH (tally, program->tallies) sct_tallies_add(&host->tallies, tally);
  sct_usage_add(&host->usage, &program->usage);
}

static void fold_paths(struct sct_profile *profile, const struct sct_process *process) {
  struct sct_children children = sct_children_of(profile, process);
  int program = sct_profile_find_path(profile, 0, -1, SCT_PROGRAM_TIMER);
  const sct_rows *rows = &process->rows, *shares = &process->shares;
  for (size_t first = 0, end, share = 0; first < rows->count; first = end) {
    int path = rows->at[first].path;
    end = sct_rows_of_path(rows, first);
    struct sct_path_rows own = {process, &rows->at[first], NULL, end - first, 0};
    while (share < shares->count && shares->at[share].path < path) share++;
    if (share < shares->count && shares->at[share].path == path) {
      own.shares = &shares->at[share];
      own.share_count = sct_rows_of_path(shares, share) - share;
    }
    struct sct_path sums = sct_fold_threads(&own, &children);
    sct_path_add(&profile->paths.at[path], &sums);
    if (path == program) add_to_host(host_of(profile, process), &sums);
    free(sums.tallies.at);
  }
  sct_children_free(&children);
}

static void fold_operations(struct sct_profile *profile, const struct sct_process *process) {
  const struct sct_operation_row *rows = process->operations.at;
  for (size_t first = 0, end = 0; first < process->operations.count; first = end) {
    struct sct_operation *operation =
        sct_profile_operation(profile, rows[first].path, rows[first].name, rows[first].role);
    struct sct_rank_time own = {process->rank, 0};
    for (; end < process->operations.count && rows[end].path == rows[first].path &&
           rows[end].name == rows[first].name;
         end++) {
      sct_operation_add_bin(operation, &rows[end].bin);
      own.time += rows[end].bin.time;
    }
    sct_operation_add(operation, &(struct sct_operation){.time = sct_spread_of(own.time, own.rank),
                                                         .named = 1,
                                                         .most = {own},
                                                         .least = {own}});
  }
}

void sct_fold_cells(struct sct_profile *profile, const struct sct_process *process) {
  sct_cells cells = sct_cells_of(profile, process, SCT_ALL_CONTEXTS);
  SCT_EACH (own, cells) {
    struct sct_cell *cell = sct_profile_cell(profile, own->context, own->name, own->thread);
    sct_spread_add(&cell->time, &own->time);
    SCT_EACH (entry, own->counters)
      sct_spread_add(sct_cell_counter(cell, entry->counter), &entry->values);
  }
  sct_cells_free(&cells);
}

void sct_fold_process(struct sct_profile *profile, const struct sct_process *process) {
  SCT_EACH (membership, process->memberships) {
    struct sct_context *context = &profile->contexts.at[membership->context];
    sct_context_add(context, &(struct sct_context){.order = context->order,
                                                   .first_rank = process->rank,
                                                   .last_rank = process->rank,
                                                   .ranks = 1,
                                                   .thread_sum = process->threads});
  }
  struct sct_host *host = host_of(profile, process);
  host->ranks++;
  if (process->rank < host->first_rank) host->first_rank = process->rank;
  fold_paths(profile, process);
  fold_operations(profile, process);
  if (profile->choices.rank == SCT_REDUCED) sct_fold_cells(profile, process);
}
