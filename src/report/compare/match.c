#include "report/compare/match.h"

#include <math.h>

static bool is_program(const struct sct_path *path) {
  return path->parent < 0 && sct_is_program(path);
}

static bool is_nested(const struct sct_profile *profile, const struct sct_path *path) {
  return path->parent >= 0 && !is_program(&profile->paths.at[path->parent]);
}

static bool differ_in_nesting(const struct sct_named_run *runs, size_t count) {
  bool some_nested = false, some_flat = false;
  for (size_t i = 0; i < count; i++) {
    const struct sct_profile *profile = runs[i].profile;
    size_t timers = 0, nested = 0;
    SCT_EACH (path, profile->paths) {
      timers += !is_program(path);
      nested += is_nested(profile, path);
    }
    some_nested |= nested > 0;
    some_flat |= !nested && timers > 1 && !profile->choices.nested;
  }
  return some_nested && some_flat;
}

/* The context of `timers` for each of the profile's, to be freed. */
static int *match_contexts(struct sct_profile *timers, const struct sct_profile *profile) {
  int *contexts = sct_alloc(profile->contexts.count, sizeof *contexts);
  bool default_free = timers->contexts.count > 0;
  SCT_EACH (context, profile->contexts)
    default_free &= sct_profile_find_context(timers, context->name, 0) != 0;
  for (size_t i = 0; i < profile->contexts.count; i++) {
    const char *name = profile->contexts.at[i].name;
    bool renamed = i == 0 && default_free && sct_profile_find_context(timers, name, 0) < 0;
    contexts[i] = renamed ? 0 : sct_profile_context(timers, name, 0);
  }
  return contexts;
}

static int *match_paths(struct sct_match *match, const struct sct_profile *profile) {
  int *contexts = match_contexts(&match->timers, profile);
  int *keys = sct_alloc(profile->paths.count, sizeof *keys);
  SCT_EACH (path, profile->paths) {
    int parent = !match->by_name && is_nested(profile, path) ? keys[path->parent] : -1;
    keys[path - profile->paths.at] =
        sct_profile_path(&match->timers, contexts[path->context], parent, path->name);
  }
  free(contexts);
  return keys;
}

static struct sct_timer_in_run *read_run(const struct sct_match *match,
                                         const struct sct_profile *profile, const int *keys) {
  struct sct_timer_in_run *readings = sct_alloc(match->timers.paths.count, sizeof *readings);
  for (size_t i = 0; i < match->timers.paths.count; i++) readings[i].path = -1;
  SCT_EACH (path, profile->paths) {
    if (!path->time.count) continue;
    int index = (int)(path - profile->paths.at);
    struct sct_timer_in_run *reading = &readings[keys[index]];
    const struct sct_path *other = reading->path < 0 ? NULL : &profile->paths.at[reading->path];
    /* Callers in one context take turns, but communicators run side by side. */
    bool beside = other && other->context != path->context;
    reading->time = beside ? fmax(reading->time, path->time.max) : reading->time + path->time.max;
    if (!other || path->time.max > other->time.max) reading->path = index;
  }
  return readings;
}

struct sct_match sct_match_runs(const struct sct_named_run *runs, size_t count) {
  struct sct_match match = {.timers = sct_profile_empty(),
                            .readings = sct_alloc(count, sizeof(struct sct_timer_in_run *)),
                            .keys = sct_alloc(count, sizeof(int *)),
                            .runs = count,
                            .by_name = differ_in_nesting(runs, count)};
  for (size_t i = 0; i < count; i++) match.keys[i] = match_paths(&match, runs[i].profile);
  for (size_t i = 0; i < count; i++)
    match.readings[i] = read_run(&match, runs[i].profile, match.keys[i]);
  return match;
}

void sct_match_free(struct sct_match *match) {
  for (size_t i = 0; i < match->runs; i++) {
    free(match->readings[i]);
    free(match->keys[i]);
  }
  free((void *)match->readings);
  free((void *)match->keys);
  sct_profile_free(&match->timers);
}

void sct_add_match_caveats(struct sct_report *report, const struct sct_match *match,
                           const struct sct_named_run *runs) {
  if (match->by_name)
    sct_add_words(report, SCT_CAVEAT,
                  "Only some runs recorded nesting, so timers are matched by name and "
                  "summed over their callers.");
  for (size_t i = 0; i < match->runs; i++)
    if (!runs[i].profile->run.complete)
      sct_add_words(report, SCT_CAVEAT, "%s %s.", runs[i].file,
                    sct_profile_from_snapshots(runs[i].profile)
                        ? "is of an unfinished run, so its times may be too short"
                        : "lacks some of its run's ranks");
}
