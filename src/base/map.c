#include "base/map.h"

#include "base/lock.h"
#include "base/memory.h"

struct sct_map_entry {
  uint64_t first, second;
  unsigned successor; /* the index plus 1, so that 0 marks a free entry */
};

static struct sct_map_entry *entry_for(const struct sct_map *map, uint64_t first, uint64_t second) {
  for (size_t i = sct_hash_pair(first, second);; i++) {
    struct sct_map_entry *entry = &map->entries[i & (map->room - 1)];
    if (!entry->successor || (entry->first == first && entry->second == second)) return entry;
  }
}

int sct_map_get(const struct sct_map *map, uint64_t first, uint64_t second) {
  return map->room ? (int)(entry_for(map, first, second)->successor - 1) : -1;
}

static bool is_full(const struct sct_map *map) { return 4 * map->count >= 3 * map->room; }

static void grow(void *argument) {
  struct sct_map *map = argument;
  struct sct_map larger = {.count = map->count, .room = map->room ? 2 * map->room : 16};
  larger.entries = sct_alloc(larger.room, sizeof *larger.entries);
  for (size_t i = 0; i < map->room; i++) {
    struct sct_map_entry entry = map->entries[i];
    if (entry.successor) *entry_for(&larger, entry.first, entry.second) = entry;
  }
  free(map->entries);
  *map = larger;
}

void sct_map_put(struct sct_map *map, uint64_t first, uint64_t second, int index) {
  if (is_full(map)) grow(map);
  struct sct_map_entry *entry = entry_for(map, first, second);
  map->count += !entry->successor;
  *entry = (struct sct_map_entry){first, second, (unsigned)index + 1};
}

bool sct_map_try_put(struct sct_map *map, uint64_t first, uint64_t second, int index) {
  if (is_full(map)) {
    SCT_DEFER_SIGNALS;
    if (!sct_try(grow, map)) return false;
  }
  sct_map_put(map, first, second, index);
  return true;
}

void sct_map_free(struct sct_map *map) {
  free(map->entries);
  *map = (struct sct_map){0};
}
