#include "base/arena.h"

#include "base/guard.h"
#include "base/lock.h"

#include <sys/mman.h>

/* Chunks stay below the size of a huge page, which the first touch would make resident. */
enum { ALIGNMENT = 64, FIRST_CHUNK = 64 << 10, LARGEST_CHUNK = 1 << 20 };

struct sct_arena_chunk {
  _Alignas(ALIGNMENT) struct sct_arena_chunk *earlier;
  size_t size;
};

static void grow(struct sct_arena *arena, size_t least) {
  size_t size = arena->chunk ? 2 * arena->chunk->size : FIRST_CHUNK;
  if (size > LARGEST_CHUNK) size = LARGEST_CHUNK;
  if (size < least + sizeof *arena->chunk) size = least + sizeof *arena->chunk;
  SCT_KEEP_ERRNO;
  struct sct_arena_chunk *chunk =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (chunk == MAP_FAILED) return;
  *chunk = (struct sct_arena_chunk){arena->chunk, size};
  *arena = (struct sct_arena){chunk, sizeof *chunk};
}

void *sct_arena_take(struct sct_arena *arena, size_t size) {
  SCT_DEFER_SIGNALS;
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (!arena->chunk || size > arena->chunk->size - arena->used) grow(arena, size);
  if (!arena->chunk || size > arena->chunk->size - arena->used) return NULL;
  arena->used += size;
  return (char *)arena->chunk + arena->used - size;
}

void sct_arena_free(struct sct_arena *arena) {
  for (struct sct_arena_chunk *chunk = arena->chunk, *earlier; chunk; chunk = earlier) {
    earlier = chunk->earlier;
    munmap(chunk, chunk->size);
  }
  *arena = (struct sct_arena){0};
}
