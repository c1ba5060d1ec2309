#include "core/sampling/samples.h"

#include <stddef.h>
#include <string.h>

/* The last entries are kept for what is left over, by timer, and the very last for any timer. */
enum { FOR_ADDRESSES = SCT_SAMPLE_ENTRIES - 1024, FOR_TIMERS = SCT_SAMPLE_ENTRIES - 1 };

void sct_samples_clear(struct sct_samples *table) {
  int count = atomic_exchange(&table->count, 0);
  if (count) memset(table->index, 0, sizeof table->index);
  memset(table->entries, 0, (size_t)count * sizeof *table->entries);
}

/* NULL if it is new, and there are `most` entries already. */
static struct sct_sample_entry *entry_for(struct sct_samples *table, uintptr_t address,
                                          const struct sct_slot *slot, int most) {
  uint64_t hash = (address + 31 * (uint64_t)(uintptr_t)slot) * 0x9e3779b97f4a7c15U;
  size_t at = hash >> (63 - SCT_SAMPLE_ENTRY_BITS);
  for (; table->index[at]; at = (at + 1) % (sizeof table->index / sizeof *table->index)) {
    struct sct_sample_entry *entry = &table->entries[table->index[at] - 1];
    if (entry->address == address && entry->slot == slot && !entry->unloaded) return entry;
  }
  int count = SCT_LOAD(table->count);
  if (count >= most) return NULL;
  table->entries[count].address = address;
  table->entries[count].slot = slot;
  table->index[at] = (uint16_t)(count + 1);
  SCT_RELEASE(table->count, count + 1);
  return &table->entries[count];
}

void sct_samples_add(struct sct_samples *table, uintptr_t address, const struct sct_slot *slot,
                     unsigned periods) {
  struct sct_sample_entry *entry = entry_for(table, address, slot, FOR_ADDRESSES);
  if (!entry) entry = entry_for(table, 0, slot, FOR_TIMERS);
  if (!entry) entry = entry_for(table, 0, NULL, SCT_SAMPLE_ENTRIES);
  SCT_ADD(entry->all.periods, periods);
  SCT_ADD(entry->all.samples, 1);
}
