/* The JSON profile's detail of each rank. */
#include "formats/json/input.h"
#include "profile/ranks.h"

#include <math.h>

enum { UNNUMBERED = -2 };

/* From a rank to its process; from a rank and a name to its timer; and from a rank and a context
 * to its rank there. */
struct index {
  struct sct_map processes, timers, memberships;
  size_t contexts; /* that the profile has named before its rows */
};

static void join(struct index *index, struct sct_process *process, int context, int rank) {
  if (sct_map_get(&index->memberships, (uint64_t)process->rank, (uint64_t)context) >= 0) return;
  sct_map_put(&index->memberships, (uint64_t)process->rank, (uint64_t)context, rank);
  *SCT_PUSH(process->memberships) = (struct sct_membership){context, rank};
}

static struct sct_process *process_of(struct sct_input *input, const json_t *object,
                                      struct index *index) {
  struct sct_stored *stored = input->stored;
  const struct sct_run *run = &stored->profile.run;
  int rank = sct_input_int(input, object, "rank", 0, run->ranks - 1, 0);
  int known = sct_map_get(&index->processes, (uint64_t)rank, 0);
  if (known >= 0) return &stored->processes.at[known];
  sct_map_put(&index->processes, (uint64_t)rank, 0, (int)stored->processes.count);
  struct sct_process *process = SCT_PUSH(stored->processes);
  *process = (struct sct_process){
      .rank = rank, .threads = run->threads, .team = 1, .elapsed = run->elapsed};
  return process;
}

static int add_timer(struct index *index, struct sct_process *process, const char *name,
                     bool twin) {
  int timer = sct_map_get(&index->timers, (uint64_t)process->rank, (uintptr_t)name);
  if (timer >= 0 && !twin) return timer;
  if (timer < 0)
    sct_map_put(&index->timers, (uint64_t)process->rank, (uintptr_t)name,
                (int)process->timers.count);
  *SCT_PUSH(process->timers) = name;
  return (int)process->timers.count - 1;
}

static void read_row_into(struct sct_input *input, const json_t *object, struct index *index,
                          struct sct_process *process, sct_rows *rows) {
  struct sct_profile *profile = &input->stored->profile;
  struct sct_row *row = SCT_PUSH(*rows);
  *row = (struct sct_row){.path = sct_input_path(input, object),
                          .timer = UNNUMBERED,
                          .calls = 1,
                          .min = NAN,
                          .max = NAN};
  sct_input_fields(input, object, sct_row_fields, row);
  sct_input_values(input, object, &row->values);
  const json_t *spent = sct_input_get(input, object, "spent", JSON_OBJECT);
  for (int i = 0; spent && i < SCT_SPENT_METRICS; i++) {
    struct sct_value value = sct_value_of(i, sct_input_real(input, spent, sct_spent_keys[i]));
    bool implied = value.amount == 0 && i != SCT_MPI_TIME && *sct_built_in_metrics[i].unit;
    if (!isnan(value.amount) && !implied) sct_values_add(&profile->metrics, &row->values, &value);
  }

  /* The name decides, since a script that renames a timer may not know of the number. */
  const struct sct_path *path = &profile->paths.at[row->path];
  if (index->contexts && (size_t)path->context >= index->contexts)
    sct_input_refuse(input, "no entry of \"timers\" has the context \"%.80s\"",
                     profile->contexts.at[path->context].name);
  if (row->timer != -1 &&
      ((size_t)row->timer >= process->timers.count || process->timers.at[row->timer] != path->name))
    row->timer = add_timer(index, process, path->name, false);
  if (row->thread >= process->threads) process->threads = row->thread + 1;
  profile->run.threaded |= row->thread >= 0;
  join(index, process, path->context, process->rank);
}

static void read_row(struct sct_input *input, const json_t *object, void *index) {
  struct sct_process *process = process_of(input, object, index);
  read_row_into(input, object, index, process, &process->rows);
}

static void read_operation(struct sct_input *input, const json_t *object,
                           struct sct_process *process) {
  struct sct_operation_row row = {.path = sct_input_path(input, object)};
  sct_input_fields(input, object, sct_operation_row_fields, &row);
  if (input->error) return;
  if (!row.runtime)
    row.runtime = sct_intern(&input->stored->profile, sct_runtime_by_prefix(row.name));
  *SCT_PUSH(process->operations) = row;
}

static void read_process(struct sct_input *input, const json_t *object, void *index) {
  struct sct_process *process = process_of(input, object, index);
  if (process->timers.count || process->memberships.count)
    sct_input_refuse(input, "rank %d is listed twice", process->rank);
  sct_input_fields(input, object, sct_process_fields, process);
  sct_input_values(input, object, &process->values);
  const json_t *item;
  EACH_ITEM (item, input, object, "timers", JSON_STRING)
    add_timer(index, process, sct_input_name(input, item), true);
  EACH_ITEM (item, input, object, "contexts", JSON_OBJECT) {
    int context = sct_input_context(input, item);
    join(index, process, context,
         sct_input_int(input, item, "rank", 0, SCT_MAX_RANKS - 1, process->rank));
  }
  EACH_ITEM (item, input, object, "shares", JSON_OBJECT)
    read_row_into(input, item, index, process, &process->worker_rows);
  EACH_ITEM (item, input, object, "operations", JSON_OBJECT) read_operation(input, item, process);
}

/* Writers size their arrays by the profile, so it must cover every process. */
static void cover(struct sct_profile *profile, struct sct_process *process) {
  if (process->threads < process->team) process->threads = process->team;
  if (profile->run.threads < process->threads) profile->run.threads = process->threads;
  SCT_EACH (membership, process->memberships) {
    struct sct_context *context = &profile->contexts.at[membership->context];
    if (context->size <= membership->rank) context->size = membership->rank + 1;
  }
}

void sct_input_ranks(struct sct_input *input) {
  struct sct_stored *stored = input->stored;
  struct index index = {.contexts = stored->profile.contexts.count};
  sct_input_each(input, "processes", read_process, &index);
  sct_input_each(input, "rows", read_row, &index);
  sct_stored_sort(stored);
  bool has_classes = stored->profile.rank_classes.count;
  SCT_EACH (process, stored->processes) {
    if (input->error) break;
    if (stored->profile.contexts.count) join(&index, process, 0, process->rank);
    sct_process_sort(&stored->profile, process);
    cover(&stored->profile, process);
    if (!has_classes && process->rows.count) sct_fold_rank_class_alone(&stored->profile, process);
  }
  sct_map_free(&index.processes);
  sct_map_free(&index.timers);
  sct_map_free(&index.memberships);
}
