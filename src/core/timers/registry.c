#include "core/timers/registry.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "hooks/ranges.h"

#include <string.h>

struct sct_registry sct_registry = {
    .generation = SCT_GENERATION_STEP,
    .program = {.name = SCT_PROGRAM_TIMER},
};
_Atomic(const struct sct_timer_entry *) sct_name_cache[1 << SCT_NAME_CACHE_BITS];
struct sct_lock sct_registry_lock = SCT_LOCK_INITIALIZER;

uint32_t sct_registry_changed(void) {
  return atomic_fetch_add(&sct_registry.generation, SCT_GENERATION_STEP) + SCT_GENERATION_STEP;
}

bool sct_checked_life(const char *caller) {
  enum sct_life life = sct_registry.life;
  if (life == SCT_FINALIZED)
    sct_misuse("%s was called after sct_finalize and is ignored; finalize last", caller);
  return life == SCT_ACTIVE || life == SCT_UNSTARTED;
}

struct sct_timer_entry *sct_checked_timer(int timer, const char *caller) {
  if (!sct_checked_life(caller)) return NULL;
  if (timer < 0 || timer >= sct_stable_count(&sct_registry.timers)) {
    sct_misuse("%s: there is no timer %d, so the call is ignored; pass a handle from sct_new_timer",
               caller, timer);
    return NULL;
  }
  if (timer < sct_registry.first_timer) {
    sct_misuse("%s: timer %d is from before sct_finalize, so the call is ignored; create a new one",
               caller, timer);
    return NULL;
  }
  struct sct_timer_entry *entry = sct_timer_entry(timer);
  if (!entry->deleted) return entry;
  sct_misuse("timer \"%.80s\" was deleted, so calls on it are ignored; create a new one",
             entry->name);
  return NULL;
}

const char *sct_registry_name(const char *name, const char *kind, int number) {
  char *made = NULL;
  if (!name || !*name) {
    made = sct_format("unnamed %s %d", kind, number);
    sct_misuse("a %s has an empty or NULL name, so it is called \"%s\"; give it one", kind, made);
  } else if (strnlen(name, SCT_MAX_NAME_BYTES + 1) > SCT_MAX_NAME_BYTES) {
    int length = SCT_MAX_NAME_BYTES;
    /* Not in the middle of a UTF-8 character. */
    while (length > SCT_MAX_NAME_BYTES - 3 && ((unsigned char)name[length] & 0xc0) == 0x80)
      length--;
    made = sct_format("%.*s", length, name);
    sct_misuse("the name of %s \"%.40s...\" is longer than %d bytes and is cut; shorten it", kind,
               name, SCT_MAX_NAME_BYTES);
  }
  int index = sct_names_add(&sct_registry.names, made ? made : name);
  free(made);
  return sct_registry.names.texts.at[index];
}

struct addition {
  const char *name;
  bool reuse; /* a timer of that name, if there is one */
  struct sct_metric metric;
  int index; /* the result: stays -1 if memory runs out */
  bool refused;
};

static int add(void (*step)(void *), const char *kind, struct addition addition) {
  addition.index = -1;
  sct_lock(&sct_registry_lock);
  sct_try(step, &addition);
  sct_unlock(&sct_registry_lock);
  if (addition.index < 0 && !addition.refused)
    sct_warn("memory ran out, so %s \"%.80s\" is not created; the others go on", kind,
             addition.name ? addition.name : "");
  return addition.index;
}

static bool refuse(struct addition *addition, int count, int limit, const char *kinds) {
  addition->refused = count >= limit;
  if (addition->refused)
    sct_misuse("there can be at most %d %s, so no more are created; reuse the handles", limit,
               kinds);
  return addition->refused;
}

int sct_next_live_timer(int timer) {
  int count = sct_stable_count(&sct_registry.timers), live = timer;
  while (live < count && sct_timer_entry(live)->deleted)
    live += 1 + SCT_LOAD(sct_timer_entry(live)->deleted_after);
  if (live > timer) SCT_STORE(sct_timer_entry(timer)->deleted_after, live - timer - 1);
  return live < count ? live : -1;
}

int sct_registry_find_timer(const char *name) {
  int timer = name ? sct_timer_index_get(&sct_registry.timer_by_name, name) : -1;
  /* A timer is in the index a moment before it is in the list. */
  bool listed = timer >= 0 && timer < sct_stable_count(&sct_registry.timers);
  return listed && !sct_timer_entry(timer)->deleted ? timer : -1;
}

static void add_timer(void *argument) {
  struct addition *timer = argument;
  bool reuse = timer->reuse;
  int count = sct_stable_count(&sct_registry.timers);
  if (reuse && (timer->index = sct_registry_find_timer(timer->name)) >= 0) return;
  if (refuse(timer, count, SCT_MAX_TIMERS, "timers")) return;
  const char *name = sct_registry_name(timer->name, "timer", reuse ? 0 : count);
  int namesake = sct_registry_find_timer(name);
  if (reuse && (timer->index = namesake) >= 0) return;
  struct sct_timer_entry *entry = sct_stable_next(&sct_registry.timers, sizeof *entry);
  if (!entry) return;
  entry->name = name;
  entry->name_length = (int)strlen(name);
  entry->handle = count;
  if (namesake < 0) sct_timer_index_put(&sct_registry.timer_by_name, name, count);
  timer->index = sct_stable_publish(&sct_registry.timers);
}

int sct_registry_add_timer(const char *name, bool reuse) {
  return add(add_timer, "timer", (struct addition){.name = name, .reuse = reuse});
}

static void add_context(void *argument) {
  struct addition *context = argument;
  int count = sct_stable_count(&sct_registry.contexts);
  if (refuse(context, count, SCT_MAX_CONTEXTS, "contexts")) return;
  struct sct_context_entry *entry = sct_stable_next(&sct_registry.contexts, sizeof *entry);
  if (!entry) return;
  entry->name = sct_registry_name(context->name, "context", count);
  context->index = sct_stable_publish(&sct_registry.contexts);
}

int sct_registry_add_context(const char *name) {
  return add(add_context, "context", (struct addition){.name = name});
}

static void rename_default_context(void *argument) {
  struct addition *context = argument;
  sct_context_entry(0)->name = sct_registry_name(context->name, "context", 0);
  context->index = 0;
}

void sct_registry_rename_default_context(const char *name) {
  add(rename_default_context, "context", (struct addition){.name = name});
}

static void add_range(void *argument) {
  struct addition *range = argument;
  int count = sct_stable_count(&sct_registry.ranges);
  const char *wanted = count < SCT_MAX_RANGES - 1 ? range->name : SCT_OTHER_RANGES;
  const char *name = sct_registry_name(wanted, "range", 0);
  if ((range->index = sct_timer_index_get(&sct_registry.range_by_name, name)) >= 0) return;
  if (count == SCT_MAX_RANGES - 1)
    sct_warn("the program has more than %d names for ranges, so the later ones are timed together "
             "as \"%s\"",
             count, name);
  struct sct_timer_entry *entry = sct_stable_next(&sct_registry.ranges, sizeof *entry);
  if (!entry) return;
  entry->name = name;
  sct_timer_index_put(&sct_registry.range_by_name, name, count);
  range->index = sct_stable_publish(&sct_registry.ranges);
}

static int find_range(const char *name) {
  int range = name ? sct_timer_index_get(&sct_registry.range_by_name, name) : -1;
  return range < sct_stable_count(&sct_registry.ranges) ? range : -1;
}

int sct_registry_add_range(const char *name) {
  int range = find_range(name);
  if (range < 0 && sct_stable_count(&sct_registry.ranges) >= SCT_MAX_RANGES - 1)
    range = find_range(SCT_OTHER_RANGES);
  if (range >= 0) return range;
  SCT_GUARD;
  return add(add_range, "range", (struct addition){.name = name});
}

int sct_registry_find_counter(const char *name) {
  for (int i = SCT_BUILT_IN_METRICS; i < sct_registry_metric_count(); i++)
    if (strcmp(sct_registry_metric(i)->name, name) == 0) return i;
  return -1;
}

static void add_counter(void *argument) {
  struct addition *addition = argument;
  struct sct_metric metric = addition->metric;
  int count = sct_stable_count(&sct_registry.metrics), alike = 0;
  metric.name = metric.label = sct_registry_name(metric.name, "counter", count);
  if ((addition->index = sct_registry_find_counter(metric.name)) >= 0) return;
  for (int i = 0; i < count; i++)
    alike += sct_registry_metric(SCT_BUILT_IN_METRICS + i)->origin == metric.origin;
  if (refuse(addition, alike, SCT_MAX_USER_COUNTERS, "counters")) return;
  struct sct_metric *entry = sct_stable_next(&sct_registry.metrics, sizeof *entry);
  if (!entry) return;
  *entry = metric;
  addition->index = SCT_BUILT_IN_METRICS + sct_stable_publish(&sct_registry.metrics);
}

int sct_registry_add_counter(const char *name, bool event) {
  return add(add_counter, "counter",
             (struct addition){.name = name, .metric = sct_counter_metric(name, event)});
}

static int handles_before_clear;

void sct_registry_retire_handles(void) {
  /* Starting over now and then leaves room for timers, however often the program finalizes. */
  if (handles_before_clear > SCT_MAX_TIMERS / 16) return;
  sct_registry.timers.count = sct_registry.first_timer = handles_before_clear;
}

void sct_registry_clear(void) {
  struct sct_registry *registry = &sct_registry;
  sct_registry_changed();
  handles_before_clear = sct_stable_count(&registry->timers);
  registry->first_timer = 0;
  for (int i = 0; i < 1 << SCT_NAME_CACHE_BITS; i++)
    if (SCT_LOAD(sct_name_cache[i])) SCT_STORE(sct_name_cache[i], NULL);
  sct_stable_free(&registry->timers);
  sct_stable_free(&registry->contexts);
  sct_stable_free(&registry->metrics);
  sct_stable_free(&registry->ranges);
  sct_timer_index_free(&registry->range_by_name);
  free(registry->context_stack.at);
  memset(&registry->context_stack, 0, sizeof registry->context_stack);
  sct_names_free(&registry->names);
  sct_timer_index_free(&registry->timer_by_name);
  SCT_EACH (attribute, registry->attributes) free((void *)attribute->text);
  free(registry->attributes.at);
  memset(&registry->attributes, 0, sizeof registry->attributes);
  sct_map_free(&registry->attribute_by_key);
  registry->program.slots = registry->worker.slots = NULL;
  registry->program.reset_at = registry->all_reset_at = 0;
  registry->pause = 0;
  registry->program.paused_at_reset = registry->worker.paused_at_reset = 0;
  registry->paused_at_start = registry->paused_at_all_reset = 0;
  memset(registry->progress, 0, sizeof registry->progress);
  registry->context = 0;
  registry->shared_paths = 0;
  registry->paths_cut_at = 0;
  registry->intercepted = registry->lost_values = false;
}
