#include "profile/merge.h"

#include "profile/fields.h"
#include "profile/rank_classes.h"

#include <math.h>

enum { ABSENT = -1, NOT_LOOKED_UP = -2 };

/* From the numbers of one profile to those of another. */
struct translation {
  struct sct_profile *into;
  const struct sct_profile *from;
  bool may_grow;
  int *paths;
  int rank_classes[SCT_MOST_RANK_CLASSES];
  int only_context; /* of `from`, or -1 for all */
};

static struct translation translate(struct sct_profile *into, const struct sct_profile *from,
                                    bool may_grow) {
  int *paths = sct_alloc(from->paths.count, sizeof *paths);
  for (size_t i = 0; i < from->paths.count; i++) paths[i] = NOT_LOOKED_UP;
  if (from->contexts.count && !into->contexts.count && may_grow) {
    sct_profile_context(into, from->contexts.at[0].name, from->contexts.at[0].group);
    into->contexts.at[0].size = from->contexts.at[0].size;
  }
  return (struct translation){into, from, may_grow, paths, .only_context = -1};
}

static int context_in(const struct translation *to, int context) {
  const struct sct_context *own = &to->from->contexts.at[context];
  if (!to->into->contexts.count && context == 0) return ABSENT;
  /* Snapshots may come from several default communicators, which differ in their group. */
  if (context == 0 && own->group == to->into->contexts.at[0].group) return 0;
  if (!to->may_grow) return sct_profile_find_context(to->into, own->name, own->group);
  int index = sct_profile_context(to->into, own->name, own->group);
  if (own->size > to->into->contexts.at[index].size) to->into->contexts.at[index].size = own->size;
  return index;
}

static int metric_in(const struct translation *to, int metric) {
  if (metric < SCT_BUILT_IN_METRICS) return metric;
  const struct sct_metric *own = sct_metric_of(to->from, metric);
  return to->may_grow ? sct_profile_metric(to->into, own)
                      : sct_profile_find_metric(to->into, own->name, sct_is_counter(own));
}

static void look_up_path(const struct translation *to, int path) {
  const struct sct_path *own = &to->from->paths.at[path];
  int context = context_in(to, own->context);
  int parent = own->parent < 0 ? -1 : to->paths[own->parent];
  if (context == ABSENT || (own->parent >= 0 && parent == ABSENT))
    to->paths[path] = ABSENT;
  else
    to->paths[path] = to->may_grow ? sct_profile_path(to->into, context, parent, own->name)
                                   : sct_profile_find_path(to->into, context, parent, own->name);
}

static int path_in(const struct translation *to, int path) {
  if (to->paths[path] != NOT_LOOKED_UP) return to->paths[path];
  int parent = to->from->paths.at[path].parent;
  if (parent >= 0 && to->paths[parent] == NOT_LOOKED_UP) {
    int *chain = sct_path_chain(to->from, parent);
    for (int i = 0; i <= to->from->paths.at[parent].depth; i++)
      if (to->paths[chain[i]] == NOT_LOOKED_UP) look_up_path(to, chain[i]);
    free(chain);
  }
  look_up_path(to, path);
  return to->paths[path];
}

static void add_values(const struct translation *to, sct_values *into, const sct_values *from) {
  SCT_EACH (own, *from) {
    struct sct_value value = *own;
    value.metric = metric_in(to, own->metric);
    sct_values_add(&to->into->metrics, into, &value);
  }
}

static void merge_attributes(struct sct_profile *into, const struct sct_profile *from) {
  SCT_EACH (own, from->attributes) {
    size_t known = into->attributes.count;
    const char *text = sct_intern(into, own->text);
    struct sct_attribute *attribute = sct_profile_attribute(into, own->key);
    if (into->attributes.count > known)
      *attribute = (struct sct_attribute){attribute->key, own->type, own->integer, own->real, text};
  }
}

static int larger(int a, int b) { return a > b ? a : b; }
static int smaller(int a, int b) { return a < b ? a : b; }

static void merge_throughput(struct sct_profile *into, struct sct_throughput own) {
  own.unit = sct_intern(into, own.unit);
  SCT_EACH (known, into->throughputs) {
    if (known->unit != own.unit) continue;
    if (sct_throughput_prevails(&own, known)) *known = own;
    return;
  }
  *SCT_PUSH(into->throughputs) = own;
}

void sct_merge_facts(struct sct_profile *into, const struct sct_profile *from) {
  struct sct_run *run = &into->run;
  const struct sct_run *other = &from->run;
  for (const struct sct_field *field = sct_run_fields; field->key; field++) {
    const char **text = (const char **)((char *)run + field->offset);
    if (field->type == SCT_FIELD_TEXT && !*text)
      *text = sct_intern(into, *(const char *const *)((const char *)other + field->offset));
  }
  run->gpu_dropped += other->gpu_dropped;
  run->whole_length = fmax(run->whole_length, other->whole_length);
  if (other->started > 0 && !(run->started > 0 && run->started < other->started))
    run->started = other->started;
  if (!(run->elapsed >= other->elapsed)) {
    run->reset = other->reset;
    run->paused = other->paused;
  }
  run->unmeasured = fmax(run->unmeasured, other->unmeasured);
  run->elapsed = fmax(run->elapsed, other->elapsed);
  run->interval = fmax(run->interval, other->interval);
  run->sampling_interval = fmax(run->sampling_interval, other->sampling_interval);
  run->pair_cost = fmax(run->pair_cost, other->pair_cost);
  run->ranks = larger(run->ranks, other->ranks);
  run->threads = larger(run->threads, other->threads);
  run->longest_name = larger(run->longest_name, other->longest_name);
  run->mpi |= other->mpi;
  run->openmp |= other->openmp;
  run->threaded |= other->threaded;
  run->complete &= other->complete;
  merge_attributes(into, from);
  SCT_EACH (own, from->throughputs) merge_throughput(into, *own);
  SCT_EACH (own, from->notes) {
    struct sct_note *note = sct_profile_note(into, own->text);
    note->ranks = sct_add_counts(note->ranks, own->ranks);
    note->first_rank = smaller(note->first_rank, own->first_rank);
  }
}

void sct_path_add(const struct sct_profile *profile, struct sct_path *into,
                  const struct sct_path *from) {
  if (!from->time.count) return;
  if (from->first_rank < into->first_rank) {
    into->first_rank = from->first_rank;
    into->order = from->order;
  }
  sct_spread_add(&into->time, &from->time);
  if (into->time.max_rank == from->time.max_rank) {
    into->slowest_host = from->slowest_host;
    into->slowest_thread = from->slowest_thread;
  }
  into->calls += from->calls;
  into->self += from->self;
  into->thread_time += from->thread_time;
  into->even_time += from->even_time;
  into->running |= from->running;
  into->unstopped |= from->unstopped;
  SCT_EACH (value, from->values) sct_values_add(&profile->metrics, &into->values, value);
  sct_history_add(&into->history, &from->history, SCT_OTHER_RANKS);
  sct_pop_inputs_add(&into->pop_inputs, &from->pop_inputs);
  if (from->pop_inputs.cpus && into->pop_inputs.busiest_rank == from->pop_inputs.busiest_rank)
    into->busiest_host = from->busiest_host;
}

static bool copy_struct(const struct translation *to, const struct sct_field *fields, void *into,
                        const void *from);

static void merge_path(const struct translation *to, int index) {
  struct sct_path own = to->from->paths.at[index];
  if (!own.time.count && !own.operations.count) return;
  int path = path_in(to, index);
  add_values(to, &to->into->paths.at[path].values, &own.values);
  own.values.count = 0;
  own.slowest_host = sct_intern(to->into, own.slowest_host);
  own.busiest_host = sct_intern(to->into, own.busiest_host);
  sct_path_add(to->into, &to->into->paths.at[path], &own);
  sct_details *details = &to->into->paths.at[path].details;
  SCT_EACH (detail, own.details) copy_struct(to, sct_detail_fields, SCT_PUSH(*details), detail);
  sct_details_settle(details, false);
  sct_frames frames = {0};
  SCT_EACH (frame, own.frames) copy_struct(to, sct_frame_fields, SCT_PUSH(frames), frame);
  sct_frames_merge(&to->into->paths.at[path].frames, &frames);
  free(frames.at);
  SCT_EACH (delay, own.delays) {
    struct sct_delay copy = {0};
    copy_struct(to, sct_delay_fields, &copy, delay);
    sct_delays_take(&to->into->paths.at[path].delays, &copy);
  }
  SCT_EACH (part, own.class_times) {
    struct sct_class_times copy = *part;
    copy.rank_class = to->rank_classes[part->rank_class];
    sct_path_add_class_times(&to->into->paths.at[path], &copy);
  }
  SCT_EACH (operation, own.operations)
    sct_operation_add(
        sct_profile_operation(to->into, path, operation->name, operation->role, operation->runtime),
        operation);
}

void sct_context_add(struct sct_context *into, const struct sct_context *from) {
  if (from->first_rank > from->last_rank) return;
  if (into->first_rank > into->last_rank || from->first_rank < into->first_rank) {
    into->first_rank = from->first_rank;
    into->order = from->order;
  }
  into->last_rank = larger(into->last_rank, from->last_rank);
  into->ranks = sct_add_counts(into->ranks, from->ranks);
  into->thread_sum = sct_add_counts(into->thread_sum, from->thread_sum);
}

static void merge_reduced_row(const struct translation *to, const struct sct_reduced_row *own) {
  struct sct_reduced_row *reduced =
      sct_profile_reduced_row(to->into, context_in(to, own->context), own->name, own->thread);
  sct_spread_add(&reduced->time, &own->time);
  SCT_EACH (entry, own->counters)
    sct_spread_add(sct_reduced_counter(reduced, metric_in(to, entry->metric)), &entry->values);
}

static void add_rank_metrics(const struct translation *to, sct_rank_metrics *into,
                             const sct_rank_metrics *from) {
  SCT_EACH (own, *from) sct_rank_metrics_add(into, metric_in(to, own->metric), &own->ranks);
}

static void merge_host(const struct translation *to, const struct sct_host *own) {
  struct sct_host *host = sct_profile_host(to->into, own->name);
  host->ranks = sct_add_counts(host->ranks, own->ranks);
  host->first_rank = smaller(host->first_rank, own->first_rank);
  host->time = fmax(host->time, own->time);
  add_values(to, &host->values, &own->values);
  sct_pop_inputs_add(&host->pop_inputs, &own->pop_inputs);
  sct_set_join(&host->members, &own->members);
  sct_set_join(&host->cpus, &own->cpus);
  SCT_EACH (device, own->devices) {
    struct sct_device copy = *device;
    copy.id = sct_intern(to->into, device->id);
    sct_devices_add(&host->devices, &copy);
  }
  host->threads = sct_add_counts(host->threads, own->threads);
  sct_spread_add(&host->work, &own->work);
  add_rank_metrics(to, &host->per_rank, &own->per_rank);
}

void sct_profile_merge(struct sct_profile *into, const struct sct_profile *from) {
  struct translation to = translate(into, from, true);
  sct_merge_facts(into, from);
  for (int i = 0; i < sct_metric_count(&from->metrics); i++) metric_in(&to, i);
  for (size_t i = 0; i < from->contexts.count; i++) {
    int context = context_in(&to, (int)i);
    sct_context_add(&into->contexts.at[context], &from->contexts.at[i]);
  }
  for (size_t i = 0; i < from->rank_classes.count && i < SCT_MOST_RANK_CLASSES; i++)
    to.rank_classes[i] = sct_profile_add_rank_class(into, &from->rank_classes.at[i]);
  add_rank_metrics(&to, &into->per_rank, &from->per_rank);
  for (size_t i = 0; i < from->paths.count; i++) merge_path(&to, (int)i);
  SCT_EACH (reduced, from->reduced_rows) merge_reduced_row(&to, reduced);
  SCT_EACH (host, from->hosts) merge_host(&to, host);
  /* Its figures are the same on all ranks, and its lists are appended. */
  if (from->replayed.windows) {
    copy_struct(&to, sct_replayed_fields, &into->replayed, &from->replayed);
    sct_replayed_settle(&into->replayed);
  }
  sct_sort_rank_classes(into);
  sct_profile_trim_frames(into);
  free(to.paths);
}

static int index_in(const struct translation *to, enum sct_reference list, int index) {
  if (list == SCT_TO_METRIC) return metric_in(to, index);
  int context = list == SCT_TO_PATH ? to->from->paths.at[index].context : index;
  if (to->only_context >= 0 && context != to->only_context) return ABSENT;
  return list == SCT_TO_PATH ? path_in(to, index) : context_in(to, index);
}

/* NOLINTBEGIN(misc-no-recursion): the tables nest a few levels deep. */
static void copy_structs(const struct translation *to, const struct sct_field *field, void *into,
                         const void *from) {
  struct sct_structs own = sct_structs_of(field, from);
  for (size_t i = 0; i < own.count; i++) {
    void *copy = field->most ? sct_structs_of(field, into).at + i * field->size
                             : sct_structs_push(field, into);
    if (!copy_struct(to, field->fields, copy, own.at + i * field->size) && !field->most)
      sct_structs_pop(field, into);
  }
}

/* False if the struct refers to something that is left out. References come first in the tables,
 * so nothing has been allocated for it by then. */
static bool copy_struct(const struct translation *to, const struct sct_field *fields, void *into,
                        const void *from) {
  for (const struct sct_field *field = fields; field->key; field++) {
    void *copy = (char *)into + field->offset;
    const void *own = (const char *)from + field->offset;
    if (field->type == SCT_FIELD_STRUCTS)
      copy_structs(to, field, into, from);
    else if (field->type == SCT_FIELD_TEXT)
      *(const char **)copy = sct_intern(to->into, *(const char *const *)own);
    else if (field->reference)
      *(int *)copy = index_in(to, field->reference, *(const int *)own);
    else
      memcpy(copy, own, field->size);
    if (field->reference && *(int *)copy == ABSENT) return false;
  }
  return true;
}
/* NOLINTEND(misc-no-recursion) */

void sct_process_copy(struct sct_profile *into, struct sct_process *copy,
                      const struct sct_profile *from, const struct sct_process *process,
                      struct sct_copy what) {
  struct translation to = translate(into, from, what.may_grow);
  to.only_context = what.context;
  *copy = (struct sct_process){0};
  copy_struct(&to, sct_process_fields, copy, process);
  free(to.paths);
  sct_process_sort(into, copy);
}
