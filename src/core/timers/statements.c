#include "core/timers/statements.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/timers/registry.h"
#include "sources/clock.h"

#include <string.h>

struct step {
  double amount;
  const char *unit;
};

/* A clock that stands still during pauses. */
static uint64_t measured_ticks(void) {
  uint64_t now = sct_now();
  return now - (uint64_t)sct_paused_ticks(now);
}

static void add_step(void *argument) {
  const struct step *step = argument;
  const char *unit = sct_registry_name(step->unit, "unit", 0);
  for (struct sct_progress_entry *entry = sct_registry.progress;
       entry < sct_registry.progress + SCT_MAX_PROGRESS_UNITS; entry++) {
    if (entry->unit && entry->unit != unit) continue;
    entry->unit = unit;
    entry->amount += step->amount;
    entry->last_at = measured_ticks();
    if (entry->steps++) return;
    entry->first_amount = entry->amount;
    entry->first_at = entry->last_at;
    return;
  }
  sct_misuse(
      "sct_progress can count in %d units, so \"%.80s\" is ignored; pass the same unit each time",
      SCT_MAX_PROGRESS_UNITS, unit);
}

void sct_progress_add(double amount, const char *unit) {
  if (sct_is_paused()) return;
  sct_lock(&sct_registry_lock);
  if (!sct_try(add_step, &(struct step){amount, unit}))
    sct_warn("memory ran out, so progress is not recorded");
  sct_unlock(&sct_registry_lock);
}

void sct_progress_restart(void) {
  memset(sct_registry.progress, 0, sizeof sct_registry.progress);
  sct_registry.progress_from = measured_ticks();
}

void sct_statements_copy(void *argument) {
  struct sct_profile *profile = argument;
  SCT_EACH (own, sct_registry.attributes) {
    const char *text = sct_intern(profile, own->text);
    struct sct_attribute *copy = sct_profile_attribute(profile, own->key);
    *copy = (struct sct_attribute){copy->key, own->type, own->integer, own->real, text};
  }
  for (const struct sct_progress_entry *entry = sct_registry.progress;
       entry < sct_registry.progress + SCT_MAX_PROGRESS_UNITS && entry->unit; entry++) {
    struct sct_throughput own = {
        .unit = sct_intern(profile, entry->unit),
        .steps = entry->steps,
        .amount = entry->amount,
        .elapsed = sct_seconds((int64_t)(entry->last_at - sct_registry.progress_from)),
        .first_amount = entry->first_amount,
        .first_elapsed = sct_seconds((int64_t)(entry->first_at - sct_registry.progress_from))};
    *SCT_PUSH(profile->throughputs) = own;
  }
}

static void store_attribute(void *argument) {
  struct sct_attribute value = *(const struct sct_attribute *)argument;
  int count = (int)sct_registry.attributes.count;
  value.key = sct_registry_name(value.key, "attribute", count);
  int index = sct_map_get(&sct_registry.attribute_by_key, (uintptr_t)value.key, 0);
  if (index < 0) {
    SCT_PUSH(sct_registry.attributes)->key = value.key;
    sct_map_put(&sct_registry.attribute_by_key, (uintptr_t)value.key, 0, index = count);
  }
  if (value.text) value.text = sct_copy(value.text);
  free((void *)sct_registry.attributes.at[index].text);
  sct_registry.attributes.at[index] = value;
}

void sct_set_attribute(struct sct_attribute attribute) {
  SCT_GUARD;
  if (!sct_checked_life("sct_add_report_attribute")) return;
  sct_lock(&sct_registry_lock);
  if (!sct_try(store_attribute, &attribute))
    sct_warn("memory ran out, so an attribute is not stored");
  sct_unlock(&sct_registry_lock);
}
