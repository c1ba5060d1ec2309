/* A hash table from a pair of integers to an index. All zeros is an empty one. */
#ifndef SCT_BASE_MAP_H
#define SCT_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sct_map {
  struct sct_map_entry *entries;
  size_t count, room;
};

/* -1 if the key is absent. */
int sct_map_get(const struct sct_map *map, uint64_t first, uint64_t second);
void sct_map_put(struct sct_map *map, uint64_t first, uint64_t second, int index);
/* The same outside sct_try(): false if memory ran out. */
bool sct_map_try_put(struct sct_map *map, uint64_t first, uint64_t second, int index);
void sct_map_free(struct sct_map *map);

/* Two ints as one half of a key. */
static inline uint64_t sct_map_pair(int high, int low) {
  return (uint64_t)(uint32_t)high << 32 | (uint32_t)low;
}

/* 2^64 over the golden ratio. Its multiples spread as evenly as can be, in their upper bits. */
#define SCT_GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t sct_hash_pair(uint64_t first, uint64_t second) {
  uint64_t hash = (first ^ first >> 32) * SCT_GOLDEN_RATIO + second;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
  return hash ^ hash >> 32;
}

/* FNV-1a. */
static inline uint64_t sct_hash_text(const char *text) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
  return hash;
}

#endif
