#include "analysis/diagnosis/routines.h"

static int most_work_first(const void *left, const void *right) {
  const struct sct_routine *a = left, *b = right;
  return a->work != b->work ? SCT_ORDER(b->work, a->work) : SCT_ORDER(a->path, b->path);
}

sct_routines sct_routines_of(const struct sct_profile *profile, const double *own) {
  sct_routines all = {0};
  struct sct_map by_name = {0};
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    if (!timer->time.count || timer->unstopped || !(own[path] > 0)) continue;
    int index = sct_map_get(&by_name, (uintptr_t)timer->name, (uint64_t)timer->context);
    struct sct_routine *routine = index < 0 ? SCT_PUSH(all) : &all.at[index];
    if (index < 0)
      sct_map_put(&by_name, (uintptr_t)timer->name, (uint64_t)timer->context, (int)all.count - 1);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the map holds only what exists. */
    if (!routine->paths++ || own[path] > own[routine->path]) routine->path = path;
    routine->work += own[path];
  }
  sct_map_free(&by_name);
  SCT_SORT(all, most_work_first);
  return all;
}

void sct_say_routine(char **text, const struct sct_evidence *evidence,
                     const struct sct_routine *routine) {
  if (routine->paths > 1)
    sct_append(text, "'%.80s', from %d callers", evidence->profile->paths.at[routine->path].name,
               routine->paths);
  else
    sct_say_timer(text, evidence->profile, routine->path);
}
