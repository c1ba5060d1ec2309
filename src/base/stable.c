#include "base/stable.h"

#include "base/lock.h"

#include <stdlib.h>
#include <string.h>

enum { LINE = 128 };

void *sct_stable_next(struct sct_stable *array, size_t size) {
  int index = sct_stable_count(array), chunk = sct_stable_chunk(index);
  if (chunk == SCT_CHUNKS) return NULL;
  if (!array->chunks[chunk]) {
    SCT_DEFER_SIGNALS;
    size_t bytes = ((size_t)SCT_FIRST_CHUNK << chunk) * size;
    array->chunks[chunk] = aligned_alloc(LINE, (bytes + LINE - 1) / LINE * LINE);
    if (!array->chunks[chunk]) return NULL;
  }
  return memset(sct_stable_at(array, index, size), 0, size);
}

int sct_stable_publish(struct sct_stable *array) {
  return atomic_fetch_add_explicit(&array->count, 1, memory_order_release);
}

void sct_stable_free(struct sct_stable *array) {
  for (int i = 0; i < SCT_CHUNKS; i++) {
    free(array->chunks[i]);
    array->chunks[i] = NULL;
  }
  array->count = 0;
}
