#include "core/timers/attributes.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/timers/registry.h"

static void store(void *argument) {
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
  if (!sct_try(store, &attribute)) sct_warn("memory ran out, so an attribute is not stored");
  sct_unlock(&sct_registry_lock);
}
