#include "profile/ranks.h"

#include "profile/fold.h"
#include "profile/merge.h"
#include "profile/pop_inputs.h"
#include "profile/rank_classes.h"

#include <math.h>

static struct sct_host *host_of(struct sct_profile *profile, const struct sct_process *process) {
  return sct_profile_host(profile, process->host ? process->host : "unknown");
}

struct folding {
  struct sct_profile *profile;
  struct sct_host *host;
  int program;
  sct_rank_paths paths;
  const struct sct_process *process;
  struct sct_map stacks; /* from a path to its row among the process's */
};

static struct sct_ranking ranking_unless_zero(double seconds, int rank) {
  return seconds > 0 ? sct_ranking_of(seconds, rank) : (struct sct_ranking){0};
}

static void fold_frames(struct sct_path *path, const sct_frames *own, double self,
                        const struct sct_process *process) {
  /* The I/O of several threads adds up to more than their timer's time, as their samples do. */
  bool scales_io = process->threads > 1;
  double sampled = 0, in_calls = 0;
  SCT_EACH (frame, *own) {
    if (frame->parent >= 0) continue;
    sampled += frame->computing;
    in_calls += frame->mpi;
    *(scales_io ? &sampled : &in_calls) += frame->io;
  }
  double scale = sct_sample_scale(sampled, in_calls, self, process->threads);
  sct_frames frames = {0};
  SCT_EACH (frame, *own) {
    struct sct_frame *copy = SCT_PUSH(frames);
    *copy = *frame;
    copy->computing *= scale;
    if (scales_io) copy->io *= scale;
    copy->time = sct_ranking_of(sct_frame_seconds(copy), process->rank);
    copy->work = ranking_unless_zero(copy->computing, process->rank);
  }
  sct_frames_merge(&path->frames, &frames);
  free(frames.at);
}

static void fold_path(int path, const struct sct_path *sums, void *data) {
  struct folding *folding = data;
  *SCT_PUSH(folding->paths) = sct_rank_path_of(path, sums);
  struct sct_profile *profile = folding->profile;
  sct_path_add(profile, &profile->paths.at[path], sums);
  int row = sct_map_get(&folding->stacks, (uint64_t)path, 0);
  if (row >= 0)
    fold_frames(&profile->paths.at[path], &folding->process->stacks.at[row].frames, sums->self,
                folding->process);
  if (path != folding->program) return;
  struct sct_host *host = folding->host;
  host->time = fmax(host->time, sums->time.max);
  SCT_EACH (value, sums->values) sct_values_add(&profile->metrics, &host->values, value);
  sct_pop_inputs_add(&host->pop_inputs, &sums->pop_inputs);
}

static void fold_operations(struct sct_profile *profile, const struct sct_process *process) {
  const struct sct_operation_row *rows = process->operations.at;
  for (size_t first = 0, end = 0; first < process->operations.count; first = end) {
    struct sct_operation *operation = sct_profile_operation(
        profile, rows[first].path, rows[first].name, rows[first].role, rows[first].runtime);
    struct sct_rank_time own = {process->rank, 0};
    for (; end < process->operations.count && rows[end].path == rows[first].path &&
           rows[end].name == rows[first].name;
         end++) {
      sct_operation_add_bin(operation, &rows[end].bin);
      own.time += rows[end].bin.time;
    }
    sct_operation_add_rank(operation, own.rank, own.time);
  }
}

static void fold_details(struct sct_profile *profile, const struct sct_process *process) {
  SCT_EACH (row, process->details) {
    sct_details *details = &profile->paths.at[row->path].details;
    *SCT_PUSH(*details) = row->detail;
    if (row == process->details.at + process->details.count - 1 || row[1].path != row->path)
      sct_details_settle(details, false);
  }
}

void sct_fold_reduced_rows(struct sct_profile *profile, const struct sct_process *process) {
  sct_reduced_rows reduced_rows = sct_reduced_rows_of(profile, process, SCT_ALL_CONTEXTS);
  SCT_EACH (own, reduced_rows) {
    struct sct_reduced_row *reduced =
        sct_profile_reduced_row(profile, own->context, own->name, own->thread);
    sct_spread_add(&reduced->time, &own->time);
    SCT_EACH (entry, own->counters)
      sct_spread_add(sct_reduced_counter(reduced, entry->metric), &entry->values);
  }
  sct_reduced_rows_free(&reduced_rows);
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
  int program = sct_profile_find_path(profile, 0, -1, SCT_PROGRAM_TIMER);
  struct folding folding = {profile, host, program, .process = process};
  SCT_EACH (row, process->stacks)
    sct_map_put(&folding.stacks, (uint64_t)row->path, 0, (int)(row - process->stacks.at));
  sct_each_path_of_rank(profile, process, fold_path, &folding);
  if (process->stacks.count) sct_profile_trim_frames(profile);
  sct_map_free(&folding.stacks);
  sct_fold_rank_class(profile, process, &folding.paths, host);
  free(folding.paths.at);
  fold_operations(profile, process);
  fold_details(profile, process);
  if (profile->choices.rank == SCT_REDUCED) sct_fold_reduced_rows(profile, process);
}

static void list_path(int path, const struct sct_path *sums, void *paths) {
  *SCT_PUSH(*(sct_rank_paths *)paths) = sct_rank_path_of(path, sums);
}

void sct_fold_rank_class_alone(struct sct_profile *profile, const struct sct_process *process) {
  sct_rank_paths paths = {0};
  sct_each_path_of_rank(profile, process, list_path, &paths);
  sct_fold_rank_class(profile, process, &paths, host_of(profile, process));
  free(paths.at);
}

static void add_total(const struct sct_profile *profile, struct sct_reduced_row *into,
                      const struct sct_row *total, int rank) {
  struct sct_spread time = sct_spread_of(total->time, rank);
  sct_spread_add(&into->time, &time);
  SCT_EACH (value, total->values) {
    if (!sct_is_counter(sct_metric_of(profile, value->metric))) continue;
    double shown = value->amount;
    if (profile->choices.events == SCT_EVENT_RATES)
      shown = total->time > 0 ? shown / total->time : 0;
    struct sct_spread one = sct_spread_of(shown, rank);
    sct_spread_add(sct_reduced_counter(into, value->metric), &one);
  }
}

sct_reduced_rows sct_reduced_rows_of(const struct sct_profile *profile,
                                     const struct sct_process *process, int context) {
  sct_totals totals = sct_fold(profile, process,
                               (struct sct_fold){SCT_BY_NAME, sct_chosen_phases(profile), context});
  sct_reduced_rows rows = {0};
  struct sct_reduced_row *row = NULL;
  SCT_EACH (total, totals) {
    struct sct_reduced_row key = {.name = process->timers.at[total->sum.timer],
                                  .context = total->context,
                                  .thread = total->sum.thread};
    if (key.thread >= 0 && profile->choices.thread == SCT_REDUCED) key.thread = SCT_PARALLEL_PHASE;
    if (!row || row->name != key.name || row->context != key.context || row->thread != key.thread) {
      row = SCT_PUSH(rows);
      *row = key;
    }
    add_total(profile, row, &total->sum, process->rank);
  }
  sct_totals_free(&totals);
  return rows;
}

void sct_reduced_rows_free(sct_reduced_rows *rows) {
  SCT_EACH (row, *rows) free(row->counters.at);
  free(rows->at);
  *rows = (sct_reduced_rows){0};
}
