/* Lists this rank's pieces of work, and agrees with the others on those that the replay tries. */
#include "replay/state.h"

#include "profile/pop_inputs.h"

#include <math.h>

/* Of the run. Less work is not tried, though a chain of many ranks could make it count. */
static const double LEAST_WORK = 0.0005;
/* Of a function's time. With this much in one callee, it would tell the same as that. */
static const double NEARLY_ALL = 0.97;
/* Of a class of stretches. With less sampled, the thread sleeps there or waits for a device. */
static const double LEAST_SAMPLED = 0.1;

static void list_path(int path, const struct sct_path *sums, void *paths) {
  *SCT_PUSH(*(sct_rank_paths *)paths) = sct_rank_path_of(path, sums);
}

static void take_totals(struct sct_replay *replay) {
  sct_rank_paths paths = {0};
  sct_each_path_of_rank(replay->profile, replay->process, list_path, &paths);
  struct sct_split *splits = sct_own_splits(replay->profile, &paths, replay->program);
  replay->splits = sct_alloc(replay->profile->paths.count, sizeof *replay->splits);
  SCT_EACH (path, paths) {
    replay->splits[path->path] = splits[path - paths.at];
    if (path->path != replay->program) continue;
    replay->measured = path->time;
    replay->nominees.most_work = sct_split_of(path).work;
  }
  free(splits);
  free(paths.at);
}

static uint64_t hash_of_code(const struct sct_code *code) {
  const char *object = code->build_id ? code->build_id : code->object;
  return sct_hash_pair(object ? sct_hash_text(object) : 0, code->offset);
}

/* A key names the work by all that is around it, and fits into a number of JSON. */
static int add_item(struct sct_replay *replay, struct sct_work_item item, uint64_t name) {
  const struct sct_process *process = replay->process;
  uint64_t around = item.parent >= 0
                        ? replay->items.at[item.parent].key
                        : sct_hash_pair(process->program ? sct_hash_text(process->program) : 0,
                                        sct_map_pair(process->community, process->community_size));
  item.key = sct_hash_pair(around, name + (uint64_t)item.kind) >> 12 | 1;
  item.candidate = -1;
  *SCT_PUSH(replay->items) = item;
  return (int)replay->items.count - 1;
}

/* Each has an item for all its work, and the next for its own. */
static void add_timer(struct sct_replay *replay, int path) {
  const struct sct_profile *profile = replay->profile;
  const struct sct_path *timer = &profile->paths.at[path];
  int around = sct_enclosing_path(profile, path, replay->program);
  int whole = add_item(
      replay,
      (struct sct_work_item){.parent = around < 0 ? -1 : replay->own_items[around] - 1,
                             .path = path,
                             .kind = SCT_TIMER_WORK},
      sct_hash_pair(sct_hash_text(timer->name),
                    timer->context ? sct_hash_text(profile->contexts.at[timer->context].name) : 0));
  double seconds = replay->splits[path].work + replay->splits[path].io;
  replay->own_items[path] =
      add_item(replay, (struct sct_work_item){0, whole, path, SCT_OWN_WORK, .seconds = seconds}, 0);
  for (; whole >= 0; whole = replay->items.at[whole].parent)
    replay->items.at[whole].seconds += seconds;
}

static void add_functions(struct sct_replay *replay) {
  const struct sct_rank_log *log = replay->log;
  replay->function_items = sct_alloc(log->functions.count, sizeof *replay->function_items);
  SCT_EACH (function, log->functions) {
    int number = (int)(function - log->functions.at), own = replay->own_items[function->path];
    double share = function->periods > 0 && sct_is_split_by_code(replay, function->path)
                       ? function->periods / log->totals.at[function->path].periods
                       : 0;
    replay->function_items[number] =
        add_item(replay,
                 (struct sct_work_item){
                     0, function->parent < 0 ? own : replay->function_items[function->parent],
                     function->path, SCT_FUNCTION_WORK, number,
                     .seconds = share * replay->items.at[own].seconds},
                 hash_of_code(&function->code));
  }
}

/* Work that has no samples is known by the call that follows it. It takes its share of the timer's
 * time from the functions. */
static void add_unsampled_stretches(struct sct_replay *replay) {
  size_t paths = replay->profile->paths.count;
  double *seen = sct_alloc(paths, sizeof *seen), *unsampled = sct_alloc(paths, sizeof *unsampled);
  struct sct_map items = {0};
  SCT_EACH (class, replay->classes) seen[class->path] += class->seconds;
  /* The first stretch of a loop follows another call than the rest, and is too short to judge
   * alone. */
  for (int round = 0; round < 2; round++)
    SCT_EACH (class, replay->classes) {
      double expected = class->seconds / replay->log->sampling_period;
      if (class->site < 0 || !sct_is_split_by_code(replay, class->path) || class->item >= 0 ||
          class->periods >= LEAST_SAMPLED * expected)
        continue;
      int own = replay->own_items[class->path];
      uint64_t name = hash_of_code(&replay->log->sites.at[class->site].code);
      class->item = sct_map_get(&items, name, (uint64_t)own);
      if (class->item < 0 && expected < SCT_LEAST_SAMPLES) continue;
      if (class->item < 0)
        class->item = add_item(
            replay,
            (struct sct_work_item){0, own, class->path, SCT_STRETCH_WORK, .code = class->site},
            name);
      sct_map_put(&items, name, (uint64_t)own, class->item);
      double share = class->seconds / seen[class->path];
      replay->items.at[class->item].seconds += share * replay->items.at[own].seconds;
      unsampled[class->path] += share;
    }
  SCT_EACH (item, replay->items)
    if (item->kind == SCT_FUNCTION_WORK) item->seconds *= fmax(0, 1 - unsampled[item->path]);
  sct_map_free(&items);
  free(unsampled);
  free(seen);
}

static int order_nominees(const void *left, const void *right) {
  const struct sct_nominee *a = left, *b = right;
  return a->seconds != b->seconds ? SCT_ORDER(b->seconds, a->seconds) : SCT_ORDER(a->key, b->key);
}

static void nominate(struct sct_nominees *nominees, struct sct_nominee nominee) {
  int at = 0;
  while (at < nominees->count && nominees->at[at].key != nominee.key) at++;
  if (at == SCT_MOST_CANDIDATES) at--;
  if (at < nominees->count && order_nominees(&nominee, &nominees->at[at]) >= 0) return;
  if (at == nominees->count) nominees->count++;
  nominees->at[at] = nominee;
  qsort(nominees->at, (size_t)nominees->count, sizeof nominee, order_nominees);
}

void sct_nominate(struct sct_replay *replay) {
  sct_place_calls(replay);
  replay->nominees.busiest_rank = replay->process->rank;
  if (!replay->log->calls.count) return;
  take_totals(replay);
  int paths = (int)replay->profile->paths.count;
  replay->own_items = sct_alloc((size_t)paths, sizeof *replay->own_items);
  add_timer(replay, replay->program);
  for (int path = 0; path < paths; path++)
    if (path != replay->program) add_timer(replay, path);
  add_functions(replay);
  sct_split_stretches(replay);
  add_unsampled_stretches(replay);
  SCT_EACH (item, replay->items) {
    struct sct_work_item *parent = item->parent < 0 ? NULL : &replay->items.at[item->parent];
    if (parent && parent->kind != SCT_OWN_WORK && item->seconds >= NEARLY_ALL * parent->seconds)
      parent->is_repeated_inside = true;
  }
  /* Where there is no room for all, timers go before code. */
  SCT_EACH (item, replay->items)
    if (item->seconds >= LEAST_WORK * replay->measured && !item->is_repeated_inside)
      nominate(
          &replay->nominees,
          (struct sct_nominee){item->key, item->seconds / (item->kind > SCT_OWN_WORK ? 2 : 1)});
}

void sct_join_nominees(struct sct_replay *replay, const void *others) {
  struct sct_nominees *own = &replay->nominees;
  const struct sct_nominees *other = others;
  for (int i = 0; i < other->count; i++) nominate(own, other->at[i]);
  if (other->most_work > own->most_work ||
      (other->most_work == own->most_work && other->busiest_rank < own->busiest_rank)) {
    own->most_work = other->most_work;
    own->busiest_rank = other->busiest_rank;
  }
}

void sct_count_candidates(struct sct_replay *replay) {
  for (int i = 0; i < replay->nominees.count; i++) replay->candidates[i].item = -1;
  SCT_EACH (item, replay->items) {
    if (item->parent >= 0) item->within = replay->items.at[item->parent].within;
    for (int i = 0; i < replay->nominees.count && item->seconds > 0; i++) {
      if (replay->nominees.at[i].key != item->key) continue;
      item->candidate = i;
      item->within |= UINT64_C(1) << i;
      replay->candidates[i].item = (int)(item - replay->items.at);
      replay->totals.ranks[i] = 1;
      replay->totals.seconds[i] = replay->totals.most[i] = item->seconds;
    }
  }
  sct_share_out_classes(replay);
}

void sct_add_work_totals(struct sct_replay *replay, const void *others) {
  const struct sct_work_totals *other = others;
  for (int i = 0; i < SCT_MOST_CANDIDATES; i++) {
    replay->totals.ranks[i] += other->ranks[i];
    replay->totals.seconds[i] += other->seconds[i];
    replay->totals.most[i] = fmax(replay->totals.most[i], other->most[i]);
  }
}

void sct_allot_clocks(struct sct_replay *replay) {
  replay->clock_count = SCT_FIRST_TRIAL_CLOCK;
  for (int i = 0; i < replay->nominees.count; i++) {
    struct sct_candidate_work *candidate = &replay->candidates[i];
    candidate->evened = candidate->removed = candidate->credited = replay->clock_count++;
    if (replay->totals.ranks[i] < replay->exchange->size) {
      candidate->removed = replay->clock_count++;
      candidate->credited = replay->clock_count++;
    }
    candidate->rate = replay->totals.seconds[i] / replay->totals.ranks[i] / replay->common.length;
  }
}
