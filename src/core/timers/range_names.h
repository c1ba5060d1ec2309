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
  uint32_t recursion;          /* the calls of a routine that are open inside its outermost */
  int range;
  uint16_t length;
  bool is_open;
  char text[];
};

enum { SCT_RANGE_BUCKET_BITS = 14 };

struct sct_range_names {
  struct sct_range_name *buckets[1 << SCT_RANGE_BUCKET_BITS];
};

enum { SCT_WORD = sizeof(uint64_t) };

static inline uint64_t sct_word_at(const char *text) {
  uint64_t word;
  memcpy(&word, text, sizeof word);
  return word;
}

/* Here and below, the last word may overlap the one before it. */
SCT_ALWAYS_INLINE size_t sct_range_bucket(const char *text, size_t length) {
  uint64_t hash = 0;
  if (length < SCT_WORD) {
    for (size_t i = 0; i < length; i++) hash = hash << 8 | (unsigned char)text[i];
  } else {
    hash = sct_word_at(text + length - SCT_WORD);
    for (size_t at = 0; at + SCT_WORD < length; at += SCT_WORD)
      hash = (hash << 21 | hash >> 43) + sct_word_at(text + at);
  }
  return (hash ^ hash >> 29) * SCT_GOLDEN_RATIO >> (64 - SCT_RANGE_BUCKET_BITS);
}

/* To call memcmp would take longer than the comparison. */
SCT_ALWAYS_INLINE bool sct_range_is_called(const struct sct_range_name *name, const char *text,
                                           size_t length) {
  if (name->length != length) return false;
  uint64_t difference = 0;
  if (length < SCT_WORD) {
    for (size_t i = 0; i < length; i++) difference |= (unsigned char)(name->text[i] ^ text[i]);
  } else {
    size_t last = length - SCT_WORD;
    difference = sct_word_at(name->text + last) ^ sct_word_at(text + last);
    for (size_t at = 0; at < last; at += SCT_WORD)
      difference |= sct_word_at(name->text + at) ^ sct_word_at(text + at);
  }
  return !difference;
}

SCT_ALWAYS_INLINE struct sct_range_name *sct_range_name_find(const struct sct_range_names *names,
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
