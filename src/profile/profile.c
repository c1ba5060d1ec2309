#include "profile/profile.h"

#include "base/text.h"
#include "profile/fields.h"

#include <inttypes.h>
#include <string.h>

/* One index serves every table. Names are aligned, so the kind fits in their lowest bits. */
enum kind { CONTEXT, METRIC, PATH, ATTRIBUTE, REDUCED_ROW, HOST, NOTE, OPERATION };

static int find(const struct sct_profile *profile, enum kind kind, const char *name, int a, int b) {
  return sct_map_get(&profile->index, (uintptr_t)name + kind, sct_map_pair(a, b));
}

/* Enters the last of `count` entries. */
static int enter(struct sct_profile *profile, enum kind kind, const char *name, int a, int b,
                 size_t count) {
  sct_map_put(&profile->index, (uintptr_t)name + kind, sct_map_pair(a, b), (int)count - 1);
  return (int)count - 1;
}

struct sct_profile sct_profile_empty(void) {
  return (struct sct_profile){.run = {.ranks = 1, .threads = 1, .complete = true},
                              .choices = {.rank = SCT_EACH_ONE,
                                          .thread = SCT_EACH_ONE,
                                          .merging = SCT_APART,
                                          .events = SCT_EVENT_COUNTS}};
}

void sct_profile_free(struct sct_profile *profile) {
  sct_free_lists(sct_profile_fields, profile);
  free(profile->metrics.at);
  sct_names_free(&profile->names);
  sct_map_free(&profile->index);
  *profile = sct_profile_empty();
}

static const char *known(const struct sct_profile *profile, const char *text) {
  int index = sct_names_find(&profile->names, text);
  return index < 0 ? NULL : profile->names.texts.at[index];
}

const char *sct_intern(struct sct_profile *profile, const char *text) {
  const char *own = text ? known(profile, text) : NULL;
  if (own || !text) return own;
  char *repaired = sct_text_repair(text);
  int index = sct_names_add(&profile->names, repaired ? repaired : text);
  free(repaired);
  return profile->names.texts.at[index];
}

int sct_profile_context(struct sct_profile *profile, const char *name, int group) {
  name = sct_intern(profile, name);
  int index = find(profile, CONTEXT, name, group, 0);
  if (index >= 0) return index;
  struct sct_context context = {.name = name, .group = group, .size = 1, .last_rank = -1};
  context.order = (int)profile->contexts.count;
  *SCT_PUSH(profile->contexts) = context;
  return enter(profile, CONTEXT, name, group, 0, profile->contexts.count);
}

int sct_profile_find_metric(const struct sct_profile *profile, const char *name, bool counter) {
  int index = find(profile, METRIC, known(profile, name), counter, 0);
  if (index >= 0) return SCT_BUILT_IN_METRICS + index;
  return counter ? -1 : sct_find_built_in_metric(name);
}

int sct_profile_metric(struct sct_profile *profile, const struct sct_metric *metric) {
  struct sct_metric own = *metric;
  own.name = sct_intern(profile, own.name);
  int index = sct_profile_find_metric(profile, own.name, sct_is_counter(&own));
  if (index >= 0) return index;
  own.unit = sct_intern(profile, own.unit);
  own.label = sct_intern(profile, own.label);
  *SCT_PUSH(profile->metrics) = own;
  return SCT_BUILT_IN_METRICS +
         enter(profile, METRIC, own.name, sct_is_counter(&own), 0, profile->metrics.count);
}

int sct_profile_counter(struct sct_profile *profile, const char *name, bool event) {
  struct sct_metric metric = sct_counter_metric(name, event);
  return sct_profile_metric(profile, &metric);
}

static void add_child(struct sct_path *parent, struct sct_path *child, int index) {
  child->depth = parent->depth + 1;
  child->earlier_sibling = parent->last_child;
  parent->last_child = index;
}

int sct_profile_path(struct sct_profile *profile, int context, int parent, const char *name) {
  name = sct_intern(profile, name);
  int index = find(profile, PATH, name, context, parent);
  if (index >= 0) return index;
  struct sct_path path = {.name = name,
                          .context = context,
                          .parent = parent,
                          .first_rank = SCT_MAX_RANKS,
                          .order = (int)profile->paths.count,
                          .slowest_thread = SCT_SERIAL_PHASE};
  struct sct_path *added = SCT_PUSH(profile->paths);
  *added = path;
  if (parent >= 0) add_child(&profile->paths.at[parent], added, path.order);
  return enter(profile, PATH, name, context, parent, profile->paths.count);
}

struct sct_attribute *sct_profile_attribute(struct sct_profile *profile, const char *key) {
  key = sct_intern(profile, key);
  int index = find(profile, ATTRIBUTE, key, 0, 0);
  if (index < 0) {
    SCT_PUSH(profile->attributes)->key = key;
    index = enter(profile, ATTRIBUTE, key, 0, 0, profile->attributes.count);
  }
  return &profile->attributes.at[index];
}

struct sct_reduced_row *sct_profile_reduced_row(struct sct_profile *profile, int context,
                                                const char *name, int thread) {
  name = sct_intern(profile, name);
  int index = find(profile, REDUCED_ROW, name, context, thread);
  /* The index still has the rows that were dropped. */
  const struct sct_reduced_row *reduced =
      (size_t)index < profile->reduced_rows.count ? &profile->reduced_rows.at[index] : NULL;
  if (!reduced || reduced->name != name || reduced->context != context ||
      reduced->thread != thread) {
    *SCT_PUSH(profile->reduced_rows) =
        (struct sct_reduced_row){.name = name, .context = context, .thread = thread};
    index = enter(profile, REDUCED_ROW, name, context, thread, profile->reduced_rows.count);
  }
  return &profile->reduced_rows.at[index];
}

struct sct_host *sct_profile_host(struct sct_profile *profile, const char *name) {
  name = sct_intern(profile, name);
  int index = find(profile, HOST, name, 0, 0);
  if (index < 0) {
    *SCT_PUSH(profile->hosts) = (struct sct_host){.name = name, .first_rank = SCT_MAX_RANKS};
    index = enter(profile, HOST, name, 0, 0, profile->hosts.count);
  }
  return &profile->hosts.at[index];
}

struct sct_note *sct_profile_note(struct sct_profile *profile, const char *text) {
  text = sct_intern(profile, text);
  int index = find(profile, NOTE, text, 0, 0);
  if (index < 0) {
    *SCT_PUSH(profile->notes) = (struct sct_note){.text = text, .first_rank = SCT_MAX_RANKS};
    index = enter(profile, NOTE, text, 0, 0, profile->notes.count);
  }
  return &profile->notes.at[index];
}

struct sct_operation *sct_profile_operation(struct sct_profile *profile, int path, const char *name,
                                            const char *role, const char *runtime) {
  name = sct_intern(profile, name);
  struct sct_path *owner = &profile->paths.at[path];
  int index = find(profile, OPERATION, name, path, 0);
  if (index < 0) {
    role = sct_intern(profile, role);
    runtime = sct_intern(profile, runtime);
    *SCT_PUSH(owner->operations) =
        (struct sct_operation){.name = name, .role = role, .runtime = runtime};
    index = enter(profile, OPERATION, name, path, 0, owner->operations.count);
  }
  return &owner->operations.at[index];
}

struct sct_spread *sct_reduced_counter(struct sct_reduced_row *reduced, int metric) {
  SCT_EACH (entry, reduced->counters)
    if (entry->metric == metric) return &entry->values;
  struct sct_reduced_counter *entry = SCT_PUSH(reduced->counters);
  entry->metric = metric;
  return &entry->values;
}

void sct_profile_trim_frames(struct sct_profile *profile) {
  sct_frame_trees trees = {0};
  SCT_EACH (path, profile->paths)
    if (path->frames.count) *SCT_PUSH(trees) = &path->frames;
  sct_frames_trim(trees);
  free((void *)trees.at);
}

void sct_profile_drop_reduced_rows(struct sct_profile *profile) {
  SCT_EACH (reduced, profile->reduced_rows) free(reduced->counters.at);
  profile->reduced_rows.count = 0;
}

int sct_profile_find_path(const struct sct_profile *profile, int context, int parent,
                          const char *name) {
  return find(profile, PATH, known(profile, name), context, parent);
}

int sct_profile_find_context(const struct sct_profile *profile, const char *name, int group) {
  return find(profile, CONTEXT, known(profile, name), group, 0);
}

/* True if the entry at `index` is the first with its key. */
static bool enter_once(struct sct_profile *profile, enum kind kind, const char *name, int a, int b,
                       ptrdiff_t index) {
  return find(profile, kind, name, a, b) < 0 &&
         enter(profile, kind, name, a, b, (size_t)index + 1) >= 0;
}

static bool index_path(struct sct_profile *profile, struct sct_path *path) {
  int index = (int)(path - profile->paths.at);
  if (path->parent >= index) return false;
  struct sct_path *parent = path->parent < 0 ? NULL : &profile->paths.at[path->parent];
  if (parent && (parent->context != path->context || parent->depth > SCT_MAX_DEPTH)) return false;
  path->depth = path->last_child = 0;
  if (parent) add_child(parent, path, index);
  bool good = enter_once(profile, PATH, path->name, path->context, path->parent, index);
  SCT_EACH (own, path->operations)
    good &= enter_once(profile, OPERATION, own->name, index, 0, own - path->operations.at);
  return good;
}

bool sct_profile_build_index(struct sct_profile *profile) {
  bool good = true;
  SCT_EACH (own, profile->contexts)
    good &= enter_once(profile, CONTEXT, own->name, own->group, 0, own - profile->contexts.at);
  SCT_EACH (own, profile->paths) good = good && index_path(profile, own);
  SCT_EACH (own, profile->attributes)
    good &= enter_once(profile, ATTRIBUTE, own->key, 0, 0, own - profile->attributes.at);
  SCT_EACH (own, profile->reduced_rows)
    good &= enter_once(profile, REDUCED_ROW, own->name, own->context, own->thread,
                       own - profile->reduced_rows.at);
  SCT_EACH (own, profile->hosts)
    good &= enter_once(profile, HOST, own->name, 0, 0, own - profile->hosts.at);
  SCT_EACH (own, profile->notes)
    good &= enter_once(profile, NOTE, own->text, 0, 0, own - profile->notes.at);
  return good;
}

sct_metric_list sct_counters_of(const struct sct_profile *profile) {
  sct_metric_list list = {0};
  for (int metric = 0; metric < sct_metric_count(&profile->metrics); metric++)
    if (sct_is_counter(sct_metric_of(profile, metric))) *SCT_PUSH(list) = metric;
  return list;
}

sct_metric_list sct_shown_metrics(const struct sct_profile *profile) {
  int count = sct_metric_count(&profile->metrics);
  bool *measured = sct_alloc((size_t)count, sizeof *measured);
  SCT_EACH (path, profile->paths)
    SCT_EACH (value, path->values) measured[value->metric] = true;
  sct_metric_list list = {0};
  for (int i = 0; i < count; i++) {
    const struct sct_metric *metric = sct_metric_of(profile, i);
    if (sct_is_counter(metric) || (measured[i] && !metric->internal)) *SCT_PUSH(list) = i;
  }
  free(measured);
  return list;
}

int sct_profile_program(const struct sct_profile *profile) {
  int path = sct_profile_find_path(profile, 0, -1, SCT_PROGRAM_TIMER);
  return path >= 0 && profile->paths.at[path].time.count ? path : -1;
}

bool sct_profile_from_snapshots(const struct sct_profile *profile) {
  SCT_EACH (note, profile->notes)
    if (strncmp(note->text, SCT_PARTIAL_NOTE, strlen(SCT_PARTIAL_NOTE)) == 0) return false;
  return !profile->run.complete;
}

char *sct_attribute_text(const struct sct_attribute *attribute) {
  if (attribute->type == SCT_STRING) return sct_copy(attribute->text ? attribute->text : "");
  if (attribute->type == SCT_INT || attribute->type == SCT_LONG)
    return sct_format("%" PRId64, attribute->integer);
  return sct_format("%.*g", attribute->type == SCT_FLOAT ? 7 : 15, attribute->real);
}

int *sct_path_chain(const struct sct_profile *profile, int path) {
  int *chain = sct_alloc((size_t)profile->paths.at[path].depth + 1, sizeof *chain);
  for (; path >= 0; path = profile->paths.at[path].parent)
    chain[profile->paths.at[path].depth] = path;
  return chain;
}

char *sct_path_text(const struct sct_profile *profile, int path, const char *separator) {
  int *chain = sct_path_chain(profile, path), depth = profile->paths.at[path].depth;
  size_t size = 1;
  for (int i = 0; i <= depth; i++)
    size += strlen(profile->paths.at[chain[i]].name) + strlen(separator);
  char *text = sct_alloc(size, 1), *end = text;
  for (int i = 0; i <= depth; i++)
    end = stpcpy(stpcpy(end, i ? separator : ""), profile->paths.at[chain[i]].name);
  free(chain);
  return text;
}
