/* Each thread's own table of the names of ranges. A model names a routine at every call, so the
 * text is hashed a word at a time, and leads straight to the slot that it had last. */
#ifndef SCT_CORE_TIMERS_RANGE_NAMES_H
#define SCT_CORE_TIMERS_RANGE_NAMES_H

#include "base/likely.h"
#include "core/timers/thread.h"

#include <string.h>

struct sct_range_name {
  struct sct_range_name *next; /* in its bucket */
  struct sct_slot *recent;     /* the slot that it is open in, or was last; or NULL */
  int range;
  uint16_t length;
  bool is_open;
  char text[];
};

enum { SCT_RANGE_BUCKET_BITS = 14 };

struct sct_range_names {
  struct sct_range_name *buckets[1 << SCT_RANGE_BUCKET_BITS];
};

static inline size_t sct_range_bucket(const char *text, size_t length) {
  uint64_t hash = length, word = 0;
  if (length < sizeof word) {
    for (size_t i = 0; i < length; i++) word = word << 8 | (unsigned char)text[i];
  } else {
    for (size_t at = 0; at + sizeof word < length; at += sizeof word) {
      memcpy(&word, text + at, sizeof word);
      hash = sct_hash_pair(hash, word);
    }
    memcpy(&word, text + length - sizeof word, sizeof word);
  }
  return sct_hash_pair(word, hash) >> (64 - SCT_RANGE_BUCKET_BITS);
}

static inline bool sct_range_is_called(const struct sct_range_name *name, const char *text,
                                       size_t length) {
  return name->length == length && memcmp(name->text, text, length) == 0;
}

static inline struct sct_range_name *sct_range_name_find(const struct sct_range_names *names,
                                                         const char *text, size_t length) {
  struct sct_range_name *name = names->buckets[sct_range_bucket(text, length)];
  while (name && !sct_range_is_called(name, text, length)) name = name->next;
  return name;
}

/* The number of the range in the registry, which is the same for all threads, or -1. */
int sct_range_number(const char *text, size_t length);

/* For a text that was not found. NULL if memory ran out. */
struct sct_range_name *sct_range_name_add(struct sct_thread *self, struct sct_range_names *names,
                                          const char *text, size_t length);

#endif
