#include "core/timers/timer_index.h"

#include "base/names.h"

#include <string.h>

/* A hash table that is never more than half full. Entries are added, and never removed. */
struct sct_timer_table {
  struct sct_timer_table *smaller; /* which another thread may still be reading */
  size_t count, room;
  struct entry {
    _Atomic(const char *) name;
    atomic_int timer;
  } entries[];
};

/* The entry of that name, or the free one that it would take. */
static struct entry *entry_for(struct sct_timer_table *table, const char *name, bool *found) {
  for (size_t i = sct_hash_text(name) >> 32;; i++) {
    struct entry *entry = &table->entries[i & (table->room - 1)];
    const char *known = entry->name;
    *found = known;
    if (!known || strcmp(known, name) == 0) return entry;
  }
}

int sct_timer_index_get(const struct sct_timer_index *index, const char *name) {
  struct sct_timer_table *table = index->table;
  bool found = false;
  const struct entry *entry = table ? entry_for(table, name, &found) : NULL;
  return found ? entry->timer : -1;
}

static void put(struct sct_timer_table *table, const char *name, int timer) {
  bool found;
  struct entry *entry = entry_for(table, name, &found);
  table->count += !found;
  entry->timer = timer;
  entry->name = name;
}

static struct sct_timer_table *larger_copy(struct sct_timer_table *smaller) {
  size_t room = smaller ? 2 * smaller->room : 64;
  struct sct_timer_table *table = sct_alloc(1, sizeof *table + room * sizeof *table->entries);
  table->smaller = smaller;
  table->room = room;
  for (size_t i = 0; smaller && i < smaller->room; i++)
    if (smaller->entries[i].name) put(table, smaller->entries[i].name, smaller->entries[i].timer);
  return table;
}

void sct_timer_index_put(struct sct_timer_index *index, const char *name, int timer) {
  struct sct_timer_table *table = index->table;
  if (!table || 2 * table->count >= table->room) index->table = table = larger_copy(table);
  put(table, name, timer);
}

void sct_timer_index_free(struct sct_timer_index *index) {
  for (struct sct_timer_table *table = index->table, *smaller; table; table = smaller) {
    smaller = table->smaller;
    free(table);
  }
  index->table = NULL;
}
