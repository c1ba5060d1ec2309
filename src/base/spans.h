/* The union of spans of time that arrive in any order, in bounded memory. */
#ifndef SCT_BASE_SPANS_H
#define SCT_BASE_SPANS_H

#include "base/memory.h"

#include <stdint.h>

struct sct_span {
  int64_t start, end;
};
typedef SCT_ARRAY(struct sct_span) sct_spans;

enum { SCT_MOST_SPANS = 16384 };

/* All zeros is empty. Free `kept.at`. */
struct sct_union {
  sct_spans kept; /* disjoint and ascending */
  /* Of older ones, only the extent and the length that they covered in it are known. */
  struct sct_span forgotten;
  int64_t forgotten_length;
};

/* Returns by how much the union grew, and appends the new parts to `parts` unless that is NULL. For
 * a part that reaches into the forgotten extent the growth is estimated, and nothing is appended.
 */
int64_t sct_union_add(struct sct_union *set, struct sct_span added, sct_spans *parts);

static inline int64_t sct_span_overlap(struct sct_span a, struct sct_span b) {
  int64_t start = a.start > b.start ? a.start : b.start, end = a.end < b.end ? a.end : b.end;
  return end > start ? end - start : 0;
}

/* The index of the first of some disjoint, ascending spans that ends at `time` or later. */
size_t sct_first_reaching(const sct_spans *spans, int64_t time);

#endif
