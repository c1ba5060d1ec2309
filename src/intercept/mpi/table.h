/* The wrappers' tables of records that come and go, and the one lock for all that they share. */
#ifndef SCT_INTERCEPT_MPI_TABLE_H
#define SCT_INTERCEPT_MPI_TABLE_H

#include "base/map.h"
#include "intercept/process/connection.h"

#include <pthread.h>

/* Never block in MPI while holding the lock. Below MPI_THREAD_MULTIPLE the program already keeps
 * its MPI calls apart, and it is not taken. */
extern bool sct_mpi_concurrent SCT_HIDDEN;
extern pthread_mutex_t sct_mpi_mutex SCT_HIDDEN;

static inline void sct_mpi_lock(void) {
  if (sct_mpi_concurrent) pthread_mutex_lock(&sct_mpi_mutex);
}

static inline void sct_mpi_unlock(void) {
  if (sct_mpi_concurrent) pthread_mutex_unlock(&sct_mpi_mutex);
}

/* Each record starts with one, so adding it cannot fail. */
struct sct_entry {
  uint64_t first, second; /* the key */
  struct sct_entry *next;
};

/* All zeros is an empty one. */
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
