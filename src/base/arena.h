/* Memory that comes straight from the kernel, and is freed all at once. Unlike malloc it may be
 * used in a signal handler, and what has not been touched takes no room. */
#ifndef SCT_BASE_ARENA_H
#define SCT_BASE_ARENA_H

#include <stddef.h>

/* All zeros is an empty one. It belongs to one thread. */
struct sct_arena {
  struct sct_arena_chunk *chunk;
  size_t used;
};

/* Zeroed, or NULL if memory ran out. It keeps errno. */
void *sct_arena_take(struct sct_arena *arena, size_t size);
void sct_arena_free(struct sct_arena *arena);

#endif
