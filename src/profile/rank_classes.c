#include "profile/rank_classes.h"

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

void sct_part_add(struct sct_path_part *into, const struct sct_path_part *from) {
  into->calls += from->calls;
  into->ideal_wait += from->ideal_wait;
  sct_spread_add(&into->time, &from->time);
  sct_spread_add(&into->all_work, &from->all_work);
  sct_ranking_add(&into->work, &from->work);
  sct_spread_add(&into->wait, &from->wait);
  sct_spread_add(&into->io, &from->io);
}

void sct_path_add_part(struct sct_path *path, const struct sct_path_part *part) {
  size_t at = 0;
  while (at < path->parts.count && path->parts.at[at].kind != part->kind) at++;
  if (at == path->parts.count) SCT_PUSH(path->parts)->kind = part->kind;
  sct_part_add(&path->parts.at[at], part);
}

void sct_kind_add(struct sct_rank_kind *into, const struct sct_rank_kind *from) {
  sct_set_join(&into->ranks, &from->ranks);
  sct_spread_add(&into->time, &from->time);
  sct_spread_add(&into->busy, &from->busy);
  sct_spread_add(&into->core_wait, &from->core_wait);
  sct_ranking_add(&into->starved, &from->starved);
  into->runnable_ranks = sct_add_counts(into->runnable_ranks, from->runnable_ranks);
}

static int likeness(const struct sct_rank_kind *a, const struct sct_rank_kind *b) {
  return 8 * (a->key == b->key) + 4 * (a->program == b->program) +
         2 * (a->community == b->community) + (a->operations == b->operations);
}

int sct_profile_add_kind(struct sct_profile *profile, const struct sct_rank_kind *kind) {
  struct sct_rank_kind own = {kind->key, sct_intern(profile, kind->program), kind->community,
                              kind->community_size, .operations = kind->operations};
  struct sct_rank_kind *best = NULL;
  SCT_EACH (known, profile->kinds)
    if (!best || likeness(known, &own) > likeness(best, &own)) best = known;
  if (!best || (best->key != own.key && profile->kinds.count < SCT_MOST_KINDS))
    *(best = SCT_PUSH(profile->kinds)) = own;
  sct_kind_add(best, kind);
  return (int)(best - profile->kinds.at);
}

static int order_kinds(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_rank_kind *)left)->key,
                   ((const struct sct_rank_kind *)right)->key);
}

static int order_parts(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_path_part *)left)->kind,
                   ((const struct sct_path_part *)right)->kind);
}

void sct_sort_kinds(struct sct_profile *profile) {
  int numbers[SCT_MOST_KINDS] = {0};
  const struct sct_rank_kind *kinds = profile->kinds.at;
  for (size_t i = 0; i < profile->kinds.count; i++)
    for (size_t j = 0; j < profile->kinds.count; j++)
      numbers[i] += kinds[j].key < kinds[i].key || (kinds[j].key == kinds[i].key && j < i);
  SCT_SORT(profile->kinds, order_kinds);
  SCT_EACH (path, profile->paths) {
    SCT_EACH (part, path->parts) part->kind = numbers[part->kind];
    SCT_SORT(path->parts, order_parts);
  }
}

struct sct_rank_path sct_rank_path_of(int path, const struct sct_path *sums) {
  double time = sums->time.max, mpi = sums->usage.cpus ? time - sums->usage.outside_max : NAN;
  double io =
      fmin(sct_amount_or(&sums->values, SCT_IO_DELAY, sct_io_duration(&sums->values)), time);
  return (struct sct_rank_path){.path = path,
                                .calls = (double)sums->calls,
                                .time = time,
                                .mpi = mpi,
                                .mpi_io =
                                    fmin(sct_amount_or(&sums->values, SCT_MPI_IO_TIME, 0), io),
                                .ideal_wait = sct_amount_or(&sums->values, SCT_IDEAL_WAIT, 0),
                                .io = io,
                                .beside_main = sums->slowest_thread >= 0,
                                .useful = sums->usage.useful_sum};
}

/* Where a rank's time on a path went. */
struct split {
  double work, wait, ideal_wait, io;
};

static struct split split_of(const struct sct_rank_path *own) {
  double wait = isnan(own->mpi) ? 0 : fmax(0, own->mpi - own->mpi_io);
  return (struct split){fmax(0, own->time - wait - own->io), wait,
                        fmax(0, own->ideal_wait - own->mpi_io), own->io};
}

static int order_by_path(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_rank_path *)left)->path,
                   ((const struct sct_rank_path *)right)->path);
}

/* -1 if the rank has not run a path around that one. */
static int parent_among(const struct sct_profile *profile, const sct_rank_paths *paths, size_t i,
                        int program) {
  struct sct_rank_path key = {.path = sct_enclosing_path(profile, paths->at[i].path, program)};
  const struct sct_rank_path *parent =
      bsearch(&key, paths->at, paths->count, sizeof key, order_by_path);
  return parent ? (int)(parent - paths->at) : -1;
}

static void add_split(struct split *into, struct split from, double sign) {
  *into = (struct split){into->work + sign * from.work, into->wait + sign * from.wait,
                         into->ideal_wait + sign * from.ideal_wait, into->io + sign * from.io};
}

static double share_that_counts(double too_much, double all) {
  return too_much > 0 && all > 0 ? fmax(0, 1 - too_much / all) : 1;
}

/* A timer of the main thread holds the time for which the rank waited. Where the timers of other
 * threads within it claim more, the rest of their calls ran beside work and has cost nothing. */
static void drop_hidden_calls(const struct sct_profile *profile, const sct_rank_paths *paths,
                              int program, struct split *splits) {
  struct split *claimed = sct_alloc(paths->count, sizeof *claimed);
  int *mains = sct_alloc(paths->count, sizeof *mains);
  for (size_t i = 0; i < paths->count; i++) {
    int parent = paths->at[i].beside_main ? parent_among(profile, paths, i, program) : -1;
    mains[i] = parent >= 0 && paths->at[parent].beside_main ? mains[parent] : parent;
    if (mains[i] >= 0) add_split(&claimed[mains[i]], splits[i], 1);
  }
  for (size_t i = 0; i < paths->count; i++) {
    if (mains[i] < 0) continue;
    const struct split *left = &splits[mains[i]], *all = &claimed[mains[i]];
    if (!isnan(paths->at[mains[i]].mpi))
      splits[i].wait *= share_that_counts(-left->wait, all->wait);
    splits[i].io *= share_that_counts(-left->io, all->io);
  }
  free(mains);
  free(claimed);
}

/* For each of `paths`, without its children. To be freed. */
static struct split *own_splits(const struct sct_profile *profile, const sct_rank_paths *paths,
                                int program) {
  struct split *splits = sct_alloc(paths->count, sizeof *splits);
  for (size_t i = 0; i < paths->count; i++) {
    struct split own = split_of(&paths->at[i]);
    int parent = parent_among(profile, paths, i, program);
    add_split(&splits[i], own, 1);
    if (parent >= 0) add_split(&splits[parent], own, -1);
  }
  drop_hidden_calls(profile, paths, program, splits);
  /* Children that ran side by side on several threads may add up to more than their parent. */
  for (struct split *own = splits; own < splits + paths->count; own++)
    *own = (struct split){fmax(0, own->work), fmax(0, own->wait),
                          fmax(0, fmin(own->ideal_wait, own->wait)), fmax(0, own->io)};
  return splits;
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
static uint64_t key_of(const struct sct_profile *profile, const struct sct_rank_kind *kind,
                       const sct_rank_paths *paths) {
  uint64_t key = sct_hash_pair(sct_hash_text(kind->program ? kind->program : ""),
                               sct_map_pair(kind->community, kind->community_size));
  key = sct_hash_pair(key, kind->operations);
  SCT_EACH (own, *paths) {
    const struct sct_path *path = &profile->paths.at[own->path];
    const struct sct_context *context = &profile->contexts.at[path->context];
    uint64_t within = path->context ? sct_hash_text(context->name) + (uint64_t)context->group : 0;
    key += sct_hash_pair(sct_hash_text(path->name), within + (uint64_t)path->depth);
  }
  return key >> (64 - KEY_BITS);
}

/* OpenMP offers threads that many programs never start. Interception sees how many did run. */
static int running_threads(const struct sct_process *process) {
  bool intercepted = process->observed || process->worker_rows.count;
  int team = intercepted ? sct_usual_threads(process) : process->threads;
  /* The other threads are numbered after all that OpenMP offers. */
  sct_number_set others = {0};
  SCT_EACH (row, process->rows)
    if (row->thread >= process->team && row->thread >= team)
      sct_set_add(&others, row->thread, row->thread);
  SCT_EACH (row, process->worker_rows)
    if (row->thread >= process->team) sct_set_add(&others, row->thread, row->thread);
  int threads = team + sct_set_size(&others);
  free(others.at);
  /* Threads that libsct has not met, as in nested teams, show in the time that all wanted a core.
   */
  double runnable = sct_amount_or(&process->values, SCT_CPU_TIME, 0) +
                    sct_amount_or(&process->values, SCT_CORE_WAIT, 0);
  double at_least =
      process->elapsed > 0 ? fmin(round(runnable / process->elapsed), SCT_MAX_THREADS) : 0;
  return (int)fmax(fmax(threads, at_least), 1);
}

/* A rank that spins in MPI waits for a core too, and that harms nobody; nor does a rank that sleeps
 * through its work compete for one. So only the share that fell on runnable work counts. */
static void judge_starvation(struct sct_rank_kind *kind, const struct sct_process *process,
                             const struct sct_rank_path *program) {
  double core_wait = sct_amount_or(&process->values, SCT_CORE_WAIT, NAN), time = kind->time.max;
  double runnable = sct_amount_or(&process->values, SCT_CPU_TIME, NAN) + core_wait;
  if (isnan(runnable) || !(time > 0)) return;
  double each = fmin(core_wait / running_threads(process), time), busy = kind->busy.max;
  bool observed = program && !isnan(program->mpi);
  bool competes =
      observed ? runnable - (time - busy) >= 0.5 * program->useful : runnable >= 0.9 * time;
  kind->core_wait = sct_spread_of(each, process->rank);
  kind->starved = sct_ranking_of(competes ? each * busy / time : 0, process->rank);
  kind->runnable_ranks = runnable >= 0.9 * time;
}

static void add_to_host(struct sct_profile *profile, const struct sct_process *process,
                        struct sct_host *host, double work) {
  struct sct_spread own = sct_spread_of(work, process->rank);
  sct_spread_add(&host->work, &own);
  sct_set_add(&host->members, process->rank, process->rank);
  sct_set_join(&host->cpus, &process->cpus);
  SCT_EACH (device, process->devices) sct_devices_add(&host->devices, device);
  host->threads = sct_add_counts(host->threads, running_threads(process));
  SCT_EACH (value, process->values) {
    own = sct_spread_of(value->amount, process->rank);
    sct_rank_metrics_add(&host->per_rank, value->metric, &own);
    sct_rank_metrics_add(&profile->per_rank, value->metric, &own);
  }
}

void sct_fold_kind(struct sct_profile *profile, const struct sct_process *process,
                   const sct_rank_paths *paths, struct sct_host *host) {
  int rank = process->rank, program = sct_profile_program(profile);
  struct split *splits = own_splits(profile, paths, program);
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
  if (whole) wait = split_of(whole).wait;
  struct sct_rank_kind kind = {.program = process->program,
                               .community = process->community,
                               .community_size = process->community_size,
                               .operations = repeated_operations(process),
                               .ranks = {&(struct sct_number_run){rank, rank}, 1, 1},
                               .time = sct_spread_of(time, rank),
                               .busy = sct_spread_of(fmax(0, time - wait), rank)};
  kind.key = key_of(profile, &kind, paths);
  judge_starvation(&kind, process, whole);
  size_t known = profile->kinds.count;
  int number = sct_profile_add_kind(profile, &kind);
  bool is_new = profile->kinds.count > known;
  for (size_t i = 0; i < paths->count; i++) {
    const struct sct_rank_path *own = &paths->at[i];
    struct sct_path_part part = {number,
                                 own->calls,
                                 sct_spread_of(own->time, rank),
                                 sct_spread_of(split_of(own).work, rank),
                                 sct_ranking_of(splits[i].work, rank),
                                 .ideal_wait = splits[i].ideal_wait};
    if (!isnan(own->mpi)) part.wait = sct_spread_of(splits[i].wait, rank);
    if (splits[i].io > 0) part.io = sct_spread_of(splits[i].io, rank);
    sct_path_add_part(&profile->paths.at[own->path], &part);
  }
  add_to_host(profile, process, host, whole ? split_of(whole).work : work);
  free(splits);
  if (is_new) sct_sort_kinds(profile);
}
