#include "profile/rank_classes.h"

#include "profile/own_time.h"

#include <math.h>
#include <string.h>

/* An operation that a rank calls less often is part of setting up, and says nothing of its job. */
enum { REPEATED = 3 };
/* So that a double in a script holds a key or a set of operations. */
enum { KEY_BITS = 52 };

void sct_rank_metrics_add(sct_rank_metrics *into, int metric, const struct sct_spread *ranks) {
  size_t at = 0;
  while (at < into->count && into->at[at].metric != metric) at++;
  if (at == into->count) SCT_PUSH(*into)->metric = metric;
  sct_spread_add(&into->at[at].ranks, ranks);
}

struct sct_spread sct_rank_metric(const sct_rank_metrics *metrics, int metric) {
  SCT_EACH (known, *metrics)
    if (known->metric == metric) return known->ranks;
  return (struct sct_spread){0};
}

void sct_class_times_add(struct sct_class_times *into, const struct sct_class_times *from) {
  into->calls += from->calls;
  into->ideal_wait += from->ideal_wait;
  into->unfollowed_wait += from->unfollowed_wait;
  sct_spread_add(&into->time, &from->time);
  sct_spread_add(&into->all_work, &from->all_work);
  sct_ranking_add(&into->work, &from->work);
  sct_spread_add(&into->wait, &from->wait);
  sct_spread_add(&into->io, &from->io);
  sct_spread_add(&into->instructions, &from->instructions);
}

void sct_path_add_class_times(struct sct_path *path, const struct sct_class_times *times) {
  size_t at = 0;
  while (at < path->class_times.count && path->class_times.at[at].rank_class != times->rank_class)
    at++;
  if (at == path->class_times.count) SCT_PUSH(path->class_times)->rank_class = times->rank_class;
  sct_class_times_add(&path->class_times.at[at], times);
}

void sct_rank_class_add(struct sct_rank_class *into, const struct sct_rank_class *from) {
  sct_set_join(&into->ranks, &from->ranks);
  sct_spread_add(&into->time, &from->time);
  sct_spread_add(&into->busy, &from->busy);
  sct_spread_add(&into->core_wait, &from->core_wait);
  sct_ranking_add(&into->starved, &from->starved);
  into->runnable_ranks = sct_add_counts(into->runnable_ranks, from->runnable_ranks);
}

static int likeness(const struct sct_rank_class *a, const struct sct_rank_class *b) {
  return 8 * (a->key == b->key) + 4 * (a->program == b->program) +
         2 * (a->community == b->community) + (a->operations == b->operations);
}

int sct_profile_add_rank_class(struct sct_profile *profile,
                               const struct sct_rank_class *rank_class) {
  struct sct_rank_class own = {rank_class->key, sct_intern(profile, rank_class->program),
                               rank_class->community, rank_class->community_size,
                               .operations = rank_class->operations};
  struct sct_rank_class *best = NULL;
  SCT_EACH (known, profile->rank_classes)
    if (!best || likeness(known, &own) > likeness(best, &own)) best = known;
  if (!best || (best->key != own.key && profile->rank_classes.count < SCT_MOST_RANK_CLASSES))
    *(best = SCT_PUSH(profile->rank_classes)) = own;
  sct_rank_class_add(best, rank_class);
  return (int)(best - profile->rank_classes.at);
}

static int order_classes(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_rank_class *)left)->key,
                   ((const struct sct_rank_class *)right)->key);
}

static int order_times(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_class_times *)left)->rank_class,
                   ((const struct sct_class_times *)right)->rank_class);
}

void sct_sort_rank_classes(struct sct_profile *profile) {
  int numbers[SCT_MOST_RANK_CLASSES] = {0};
  const struct sct_rank_class *classes = profile->rank_classes.at;
  for (size_t i = 0; i < profile->rank_classes.count; i++)
    for (size_t j = 0; j < profile->rank_classes.count; j++)
      numbers[i] += classes[j].key < classes[i].key || (classes[j].key == classes[i].key && j < i);
  SCT_SORT(profile->rank_classes, order_classes);
  SCT_EACH (path, profile->paths) {
    SCT_EACH (times, path->class_times) times->rank_class = numbers[times->rank_class];
    SCT_SORT(path->class_times, order_times);
  }
}

static uint64_t repeated_operations(const struct sct_process *process) {
  uint64_t bits = 0, calls = 0;
  SCT_EACH (row, process->operations) {
    bool goes_on =
        row > process->operations.at && row[-1].name == row->name && row[-1].path == row->path;
    calls = (goes_on ? calls : 0) + row->bin.calls;
    if (calls >= REPEATED && strcmp(row->role, "function") != 0)
      bits |= UINT64_C(1) << sct_hash_pair(sct_hash_text(row->name), 0) % KEY_BITS;
  }
  return bits;
}

/* Of names alone, since ranks number their paths differently. */
static uint64_t key_of(const struct sct_profile *profile, const struct sct_rank_class *rank_class,
                       const sct_rank_paths *paths) {
  uint64_t key = sct_hash_pair(sct_hash_text(rank_class->program ? rank_class->program : ""),
                               sct_map_pair(rank_class->community, rank_class->community_size));
  key = sct_hash_pair(key, rank_class->operations);
  SCT_EACH (own, *paths) {
    const struct sct_path *path = &profile->paths.at[own->path];
    const struct sct_context *context = &profile->contexts.at[path->context];
    uint64_t within = path->context ? sct_hash_text(context->name) + (uint64_t)context->group : 0;
    key += sct_hash_pair(sct_hash_text(path->name), within + (uint64_t)path->depth);
  }
  return key >> (64 - KEY_BITS);
}

static void add_to_host(struct sct_profile *profile, const struct sct_process *process,
                        struct sct_host *host, double work) {
  struct sct_spread own = sct_spread_of(work, process->rank);
  sct_spread_add(&host->work, &own);
  sct_set_add(&host->members, process->rank, process->rank);
  sct_set_join(&host->cpus, &process->cpus);
  SCT_EACH (device, process->devices) sct_devices_add(&host->devices, device);
  host->threads = sct_add_counts(host->threads, sct_running_threads(process));
  SCT_EACH (value, process->values) {
    own = sct_spread_of(value->amount, process->rank);
    sct_rank_metrics_add(&host->per_rank, value->metric, &own);
    sct_rank_metrics_add(&profile->per_rank, value->metric, &own);
  }
}

void sct_fold_rank_class(struct sct_profile *profile, const struct sct_process *process,
                         const sct_rank_paths *paths, struct sct_host *host) {
  int rank = process->rank, program = sct_profile_program(profile);
  struct sct_split *splits = sct_own_splits(profile, paths, program);
  const struct sct_rank_path *whole = NULL;
  double work = 0, wait = 0, longest = 0;
  for (size_t i = 0; i < paths->count; i++) {
    if (paths->at[i].path == program) whole = &paths->at[i];
    longest = fmax(longest, paths->at[i].time);
    work += splits[i].work;
    wait += splits[i].wait;
  }
  double time = whole ? whole->time
                      : fmax(longest, process->elapsed - profile->run.reset - profile->run.paused);
  if (whole) wait = sct_split_of(whole).wait;
  struct sct_rank_class rank_class = {.program = process->program,
                                      .community = process->community,
                                      .community_size = process->community_size,
                                      .operations = repeated_operations(process),
                                      .ranks = {&(struct sct_number_run){rank, rank}, 1, 1},
                                      .time = sct_spread_of(time, rank),
                                      .busy = sct_spread_of(fmax(0, time - wait), rank)};
  rank_class.key = key_of(profile, &rank_class, paths);
  sct_count_core_wait(&rank_class, process, whole);
  size_t known = profile->rank_classes.count;
  int number = sct_profile_add_rank_class(profile, &rank_class);
  bool is_new = profile->rank_classes.count > known;
  for (size_t i = 0; i < paths->count; i++) {
    const struct sct_rank_path *own = &paths->at[i];
    struct sct_class_times times = {number,
                                    own->calls,
                                    sct_spread_of(own->time, rank),
                                    sct_spread_of(sct_split_of(own).work, rank),
                                    sct_ranking_of(splits[i].work, rank),
                                    .ideal_wait = splits[i].ideal_wait,
                                    .unfollowed_wait = splits[i].unfollowed_wait};
    if (!isnan(own->mpi)) times.wait = sct_spread_of(splits[i].wait, rank);
    if (splits[i].io > 0) times.io = sct_spread_of(splits[i].io, rank);
    if (own->instructions > 0) times.instructions = sct_spread_of(own->instructions, rank);
    sct_path_add_class_times(&profile->paths.at[own->path], &times);
  }
  add_to_host(profile, process, host, whole ? sct_split_of(whole).work : work);
  free(splits);
  if (is_new) sct_sort_rank_classes(profile);
}
