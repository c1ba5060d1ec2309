/* The program's facts about its run. */
#include "sct.h"

#include "base/diagnostics.h"
#include "core/registry.h"

static void store(void *argument) {
  struct sct_attribute value = *(const struct sct_attribute *)argument;
  struct sct_profile *all = &sct_registry.attributes;
  value.text = sct_intern(all, value.text);
  const char *key = sct_registry_name(value.key, "attribute", (int)all->attributes.count);
  struct sct_attribute *attribute = sct_profile_attribute(all, key);
  value.key = attribute->key;
  *attribute = value;
}

static void add(struct sct_attribute attribute) {
  if (!sct_checked_life("sct_add_report_attribute")) return;
  pthread_mutex_lock(&sct_registry_lock);
  if (!sct_try(store, &attribute)) sct_warn("memory ran out, so an attribute is not stored");
  pthread_mutex_unlock(&sct_registry_lock);
}

void sct_add_report_attribute_int(const char *key, int value) {
  add((struct sct_attribute){.key = key, .type = SCT_INT, .integer = value});
}

void sct_add_report_attribute_long(const char *key, long value) {
  add((struct sct_attribute){.key = key, .type = SCT_LONG, .integer = value});
}

void sct_add_report_attribute_float(const char *key, float value) {
  add((struct sct_attribute){.key = key, .type = SCT_FLOAT, .real = value});
}

void sct_add_report_attribute_double(const char *key, double value) {
  add((struct sct_attribute){.key = key, .type = SCT_DOUBLE, .real = value});
}

void sct_add_report_attribute_string(const char *key, const char *value) {
  if (!value)
    sct_misuse("attribute \"%.80s\" is NULL, so it is stored empty; pass a string", key ? key : "");
  add((struct sct_attribute){.key = key, .type = SCT_STRING, .text = value ? value : ""});
}
