#include "core/timers/range_names.h"

#include "core/timers/lookup.h"

int sct_range_number(const char *text, size_t length) {
  if (length > SCT_RANGE_NAME_BYTES) {
    length = SCT_RANGE_NAME_BYTES;
    /* Do not cut a character of UTF-8 in two. */
    while (length && (text[length] & 0xc0) == 0x80) length--;
  }
  char terminated[SCT_RANGE_NAME_BYTES + 1];
  *(char *)mempcpy(terminated, text, length) = '\0';
  return sct_registry_add_range(*terminated ? terminated : "(unnamed)");
}

/* Only the registry's form of a name gets an entry, so endless names take no endless memory. */
struct sct_range_name *sct_range_name_add(struct sct_thread *self, struct sct_range_names *names,
                                          const char *text, size_t length) {
  int range = sct_range_number(text, length);
  if (range < 0) return NULL;
  text = sct_timer_entry(SCT_FIRST_RANGE - range)->name;
  length = strlen(text);
  struct sct_range_name *name = sct_range_name_find(names, text, length);
  if (name) return name;
  name = sct_arena_take(&self->arena, sizeof *name + length);
  if (!name) {
    sct_registry.lost_values = true;
    return NULL;
  }
  struct sct_range_name **bucket = &names->buckets[sct_range_bucket(text, length)];
  *name = (struct sct_range_name){.next = *bucket, .range = range, .length = (uint16_t)length};
  memcpy(name->text, text, length);
  self->further_paths -= SCT_PATHS_OF_A_RANGE;
  return *bucket = name;
}
