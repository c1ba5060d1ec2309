#include "intercept/mpi/table.h"

#include <stdlib.h>

bool sct_mpi_concurrent = true;
pthread_mutex_t sct_mpi_mutex = PTHREAD_MUTEX_INITIALIZER;

static void insert(struct sct_table *table, struct sct_entry *entry) {
  struct sct_entry **head = sct_table_bucket(table, entry->first, entry->second);
  entry->next = *head;
  *head = entry;
}

static void move_chain(struct sct_entry *entry, struct sct_table *to) {
  while (entry) {
    struct sct_entry *next = entry->next;
    insert(to, entry);
    entry = next;
  }
}

/* Without the memory, the chains just get longer. */
static void grow(struct sct_table *table) {
  struct sct_table larger = {.count = table->count, .room = table->room ? 2 * table->room : 64};
  larger.buckets = (struct sct_entry **)calloc(larger.room, sizeof(struct sct_entry *));
  if (!larger.buckets) return;
  move_chain(table->only_bucket, &larger);
  for (size_t i = 0; i < table->room; i++) move_chain(table->buckets[i], &larger);
  free((void *)table->buckets);
  *table = larger;
}

void sct_table_add(struct sct_table *table, struct sct_entry *entry, uint64_t first,
                   uint64_t second) {
  if (table->count++ >= table->room) grow(table);
  entry->first = first;
  entry->second = second;
  insert(table, entry);
}

void sct_table_remove(struct sct_table *table, struct sct_entry *entry) {
  struct sct_entry **link = sct_table_bucket(table, entry->first, entry->second);
  while (*link != entry) link = &(*link)->next;
  *link = entry->next;
  table->count--;
}
