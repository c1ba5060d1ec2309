#include "profile/select.h"

#include "profile/merge.h"
#include "profile/ranks.h"

#include <fnmatch.h>
#include <string.h>

static bool is_listed(const sct_number_set *list, int number) {
  return !list->count || sct_set_has(list, number);
}

static struct sct_stored empty_like(const struct sct_profile *from) {
  struct sct_stored stored = {.profile = sct_profile_empty()};
  stored.profile.choices = from->choices;
  stored.profile.choices.timer = sct_intern(&stored.profile, from->choices.timer);
  return stored;
}

static void replace(struct sct_stored *stored, const struct sct_stored *selected) {
  sct_stored_free(stored);
  *stored = *selected;
}

/* Which of a rank's rows, calls and operations stay. */
struct filter {
  sct_number_set threads;
  const int *levels; /* as from levels_kept(), or NULL for all paths */
};

/* The serial phase is thread 0's. */
static bool passes(const struct filter *filter, int path, int thread) {
  return is_listed(&filter->threads, thread < 0 ? 0 : thread) &&
         (!filter->levels || filter->levels[path]);
}

static void filter_rows(sct_rows *rows, const struct filter *filter) {
  size_t kept = 0;
  SCT_EACH (row, *rows) {
    row->enclosed &= is_listed(&filter->threads, 0);
    if (passes(filter, row->path, row->thread))
      rows->at[kept++] = *row;
    else
      sct_row_free(row);
  }
  rows->count = kept;
}

static void filter_process(struct sct_process *process, const struct filter *filter) {
  filter_rows(&process->rows, filter);
  filter_rows(&process->worker_rows, filter);
  size_t kept = 0;
  SCT_EACH (call, process->recent_calls)
    if (passes(filter, call->path, call->thread)) process->recent_calls.at[kept++] = *call;
  process->recent_calls.count = kept;
  kept = 0;
  SCT_EACH (row, process->operations)
    if (!filter->levels || filter->levels[row->path]) process->operations.at[kept++] = *row;
  process->operations.count = kept;
}

void sct_select_ranks(struct sct_stored *stored, const sct_number_set *ranks,
                      const sct_number_set *threads) {
  struct sct_stored selected = empty_like(&stored->profile);
  sct_merge_facts(&selected.profile, &stored->profile);
  if (threads->count)
    selected.profile.run.unobserved =
        sct_intern(&selected.profile, "they need all threads, so leave out --threads");
  SCT_EACH (process, stored->processes) {
    if (!is_listed(ranks, process->rank)) continue;
    filter_process(process, &(struct filter){.threads = *threads});
    process->observed &= !threads->count;
    struct sct_process *copy = SCT_PUSH(selected.processes);
    sct_process_copy(&selected.profile, copy, &stored->profile, process,
                     (struct sct_copy){SCT_ALL_CONTEXTS, true});
    sct_fold_process(&selected.profile, copy);
  }
  replace(stored, &selected);
}

static bool matches(const sct_patterns *patterns, const struct sct_profile *profile, int path,
                    bool *used) {
  bool any = false;
  for (size_t i = 0; i < patterns->count; i++)
    if (sct_timer_matches(profile, path, patterns->at[i])) any = used[i] = true;
  return any;
}

/* For each path, how many levels from it down are kept; 0 if it goes. */
static int *levels_kept(const struct sct_profile *profile, const sct_patterns *patterns, int depth,
                        bool *used) {
  int *levels = sct_alloc(profile->paths.count, sizeof *levels);
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[i];
    if (patterns->count ? matches(patterns, profile, (int)i, used) : path->parent < 0)
      levels[i] = depth;
    else if (path->parent >= 0 && levels[path->parent])
      levels[i] = levels[path->parent] - 1;
  }
  return levels;
}

/* What is cut off counts as its parent's own time. Children come later, so go backwards. */
static void blank_paths(struct sct_profile *profile, const int *levels) {
  for (size_t i = profile->paths.count; i-- > 0;) {
    struct sct_path *path = &profile->paths.at[i];
    if (levels[i]) continue;
    if (path->parent >= 0) profile->paths.at[path->parent].self += path->self;
    SCT_EACH (operation, path->operations) free(operation->bins.at);
    path->operations.count = path->details.count = path->frames.count = 0;
    path->time.count = 0;
    sct_histories_free(&path->history);
  }
}

static void keep_reduced_rows(struct sct_profile *profile, const int *levels) {
  struct sct_map names = {0};
  SCT_EACH (path, profile->paths)
    if (levels[path - profile->paths.at])
      sct_map_put(&names, (uintptr_t)path->name, (uint64_t)path->context, 0);
  size_t kept = 0;
  SCT_EACH (reduced, profile->reduced_rows) {
    if (sct_map_get(&names, (uintptr_t)reduced->name, (uint64_t)reduced->context) >= 0)
      profile->reduced_rows.at[kept++] = *reduced;
    else
      free(reduced->counters.at);
  }
  profile->reduced_rows.count = kept;
  sct_map_free(&names);
}

const char *sct_select_timers(struct sct_stored *stored, const sct_patterns *patterns, int depth) {
  bool *used = sct_alloc(patterns->count, sizeof *used);
  int *levels = levels_kept(&stored->profile, patterns, depth, used);
  const char *unused = NULL;
  for (size_t i = patterns->count; i-- > 0;)
    if (!used[i]) unused = patterns->at[i];
  blank_paths(&stored->profile, levels);
  keep_reduced_rows(&stored->profile, levels);
  struct sct_stored selected = empty_like(&stored->profile);
  sct_profile_merge(&selected.profile, &stored->profile);
  SCT_EACH (process, stored->processes) {
    filter_process(process, &(struct filter){.levels = levels});
    sct_process_copy(&selected.profile, SCT_PUSH(selected.processes), &stored->profile, process,
                     (struct sct_copy){SCT_ALL_CONTEXTS, false});
  }
  replace(stored, &selected);
  free(levels);
  free(used);
  return unused;
}

void sct_select_reduced_rows(struct sct_stored *stored) {
  struct sct_profile *profile = &stored->profile;
  if (!stored->processes.count) return;
  sct_profile_drop_reduced_rows(profile);
  SCT_EACH (process, stored->processes)
    if (profile->choices.rank == SCT_REDUCED) sct_fold_reduced_rows(profile, process);
}

bool sct_is_path_of(const struct sct_profile *timers, int timer, const char *name) {
  size_t length = strlen(name);
  const char *context = timers->contexts.at[timers->paths.at[timer].context].name;
  for (; timer >= 0; timer = timers->paths.at[timer].parent) {
    const char *part = timers->paths.at[timer].name;
    if (!length && strcmp(part, SCT_PROGRAM_TIMER) == 0) return *name;
    size_t size = strlen(part);
    if (size > length || memcmp(name + length - size, part, size) != 0) return false;
    size_t end = length -= size;
    while (length && strchr(" >/:", name[length - 1])) length--;
    if (length && length == end) return false;
  }
  return !length || (length == strlen(context) && memcmp(name, context, length) == 0) ||
         (length == strlen(SCT_PROGRAM_TIMER) && memcmp(name, SCT_PROGRAM_TIMER, length) == 0);
}

bool sct_timer_matches(const struct sct_profile *timers, int timer, const char *pattern) {
  const char *name = timers->paths.at[timer].name;
  return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0 ||
         sct_is_path_of(timers, timer, pattern);
}

char *sct_path_label(const struct sct_profile *timers, int timer, int most) {
  const struct sct_path *path = &timers->paths.at[timer];
  int *chain = sct_path_chain(timers, timer);
  int top = path->depth && sct_is_program(&timers->paths.at[chain[0]]);
  int first = path->depth - top < most ? top : path->depth + 1 - most;
  char *label =
      path->context ? sct_format("%s: ", timers->contexts.at[path->context].name) : sct_copy("");
  if (first > top) sct_append(&label, "... > ");
  for (int i = first; i <= path->depth; i++)
    sct_append(&label, "%s%s", i > first ? " > " : "", timers->paths.at[chain[i]].name);
  free(chain);
  return label;
}
