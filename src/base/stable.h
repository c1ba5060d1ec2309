/* An array whose elements never move, so that other threads can read it while one appends. */
#ifndef SCT_BASE_STABLE_H
#define SCT_BASE_STABLE_H

#include <stdatomic.h>
#include <stddef.h>

/* Each chunk is twice as long as the one before. */
enum { SCT_FIRST_CHUNK = 16, SCT_CHUNKS = 24 };

/* All zeros is an empty one. Every call passes the same element size. */
struct sct_stable {
  char *chunks[SCT_CHUNKS];
  atomic_int count;
};

static inline int sct_stable_count(const struct sct_stable *array) {
  return atomic_load_explicit(&array->count, memory_order_acquire);
}

static inline int sct_stable_chunk(int index) {
  return 31 - __builtin_clz((unsigned)index / SCT_FIRST_CHUNK + 1);
}

static inline void *sct_stable_at(const struct sct_stable *array, int index, size_t size) {
  int chunk = sct_stable_chunk(index);
  return array->chunks[chunk] + (size_t)(index - SCT_FIRST_CHUNK * ((1 << chunk) - 1)) * size;
}

/* The zeroed element after the last, or NULL if memory ran out. Chunks start on a 128-byte line,
 * and their pages are touched only as they fill. Readers see it after sct_stable_publish(). */
void *sct_stable_next(struct sct_stable *array, size_t size);
/* Returns the element's index. */
int sct_stable_publish(struct sct_stable *array);
void sct_stable_free(struct sct_stable *array);

#endif
