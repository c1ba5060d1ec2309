#include "profile/profile.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

/* One index serves every table. Names are aligned, so the kind fits in their lowest bits. */
enum kind { CONTEXT, COUNTER, PATH, ATTRIBUTE, CELL, HOST, NOTE, OPERATION };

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
  SCT_EACH (path, profile->paths) {
    SCT_EACH (operation, path->operations) free(operation->bins.at);
    free(path->operations.at);
    free(path->tallies.at);
  }
  SCT_EACH (cell, profile->cells) free(cell->counters.at);
  SCT_EACH (host, profile->hosts) free(host->tallies.at);
  free(profile->attributes.at);
  free(profile->counters.at);
  free(profile->contexts.at);
  free(profile->paths.at);
  free(profile->cells.at);
  free(profile->hosts.at);
  free(profile->notes.at);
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

int sct_profile_counter(struct sct_profile *profile, const char *name, bool event) {
  name = sct_intern(profile, name);
  int index = find(profile, COUNTER, name, 0, 0);
  if (index >= 0) return index;
  *SCT_PUSH(profile->counters) = (struct sct_counter){name, event};
  return enter(profile, COUNTER, name, 0, 0, profile->counters.count);
}

int sct_profile_path(struct sct_profile *profile, int context, int parent, const char *name) {
  name = sct_intern(profile, name);
  int index = find(profile, PATH, name, context, parent);
  if (index >= 0) return index;
  struct sct_path path = {.name = name,
                          .context = context,
                          .parent = parent,
                          .depth = parent < 0 ? 0 : profile->paths.at[parent].depth + 1,
                          .first_rank = SCT_MAX_RANKS,
                          .order = (int)profile->paths.count,
                          .slowest_thread = SCT_SERIAL_PHASE};
  *SCT_PUSH(profile->paths) = path;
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

struct sct_cell *sct_profile_cell(struct sct_profile *profile, int context, const char *name,
                                  int thread) {
  name = sct_intern(profile, name);
  int index = find(profile, CELL, name, context, thread);
  /* The index still has the cells that were dropped. */
  const struct sct_cell *cell =
      (size_t)index < profile->cells.count ? &profile->cells.at[index] : NULL;
  if (!cell || cell->name != name || cell->context != context || cell->thread != thread) {
    *SCT_PUSH(profile->cells) =
        (struct sct_cell){.name = name, .context = context, .thread = thread};
    index = enter(profile, CELL, name, context, thread, profile->cells.count);
  }
  return &profile->cells.at[index];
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
                                            const char *role) {
  name = sct_intern(profile, name);
  struct sct_path *owner = &profile->paths.at[path];
  int index = find(profile, OPERATION, name, path, 0);
  if (index < 0) {
    role = sct_intern(profile, role);
    *SCT_PUSH(owner->operations) = (struct sct_operation){.name = name, .role = role};
    index = enter(profile, OPERATION, name, path, 0, owner->operations.count);
  }
  return &owner->operations.at[index];
}

struct sct_spread *sct_cell_counter(struct sct_cell *cell, int counter) {
  SCT_EACH (entry, cell->counters)
    if (entry->counter == counter) return &entry->values;
  struct sct_cell_counter *entry = SCT_PUSH(cell->counters);
  entry->counter = counter;
  return &entry->values;
}

void sct_profile_drop_cells(struct sct_profile *profile) {
  SCT_EACH (cell, profile->cells) free(cell->counters.at);
  profile->cells.count = 0;
}

int sct_profile_find_path(const struct sct_profile *profile, int context, int parent,
                          const char *name) {
  return find(profile, PATH, known(profile, name), context, parent);
}

int sct_profile_find_context(const struct sct_profile *profile, const char *name, int group) {
  return find(profile, CONTEXT, known(profile, name), group, 0);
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
