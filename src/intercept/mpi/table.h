/* A hash table of records that come and go. Each record starts with its own sct_entry, so adding
 * one cannot fail. All zeros is an empty table. */
#ifndef SCT_INTERCEPT_MPI_TABLE_H
#define SCT_INTERCEPT_MPI_TABLE_H

#include "base/map.h"

struct sct_entry {
  uint64_t first, second; /* the key */
  struct sct_entry *next;
};

struct sct_table {
  struct sct_entry **buckets, *only_bucket;
  size_t count, room;
};

static inline struct sct_entry **sct_table_bucket(struct sct_table *table, uint64_t first,
                                                  uint64_t second) {
  if (!table->room) return &table->only_bucket;
  return &table->buckets[sct_hash_pair(first, second) & (table->room - 1)];
}

/* A record with this key, or NULL. */
static inline void *sct_table_find(struct sct_table *table, uint64_t first, uint64_t second) {
  struct sct_entry *entry = *sct_table_bucket(table, first, second);
  while (entry && (entry->first != first || entry->second != second)) entry = entry->next;
  return entry;
}

void sct_table_add(struct sct_table *table, struct sct_entry *entry, uint64_t first,
                   uint64_t second);
void sct_table_remove(struct sct_table *table, struct sct_entry *entry);

#endif
