#include "base/spans.h"

#include <string.h>

size_t sct_first_reaching(const sct_spans *spans, int64_t time) {
  size_t at = 0, end = spans->count;
  while (at < end) {
    size_t middle = (at + end) / 2;
    if (spans->at[middle].end < time)
      at = middle + 1;
    else
      end = middle;
  }
  return at;
}

static void forget_older_half(struct sct_union *set) {
  size_t half = set->kept.count / 2;
  if (!set->forgotten_length) set->forgotten.start = set->kept.at->start;
  set->forgotten.end = set->kept.at[half - 1].end;
  for (size_t i = 0; i < half; i++)
    set->forgotten_length += set->kept.at[i].end - set->kept.at[i].start;
  set->kept.count -= half;
  memmove(set->kept.at, set->kept.at + half, set->kept.count * sizeof *set->kept.at);
}

/* As if what was forgotten lay evenly in its extent. */
static int64_t add_to_forgotten(struct sct_union *set, struct sct_span added) {
  double covered =
      (double)set->forgotten_length / (double)(set->forgotten.end - set->forgotten.start);
  int64_t growth = added.end - added.start -
                   (int64_t)(covered * (double)sct_span_overlap(added, set->forgotten));
  if (added.start < set->forgotten.start) set->forgotten.start = added.start;
  set->forgotten_length += growth;
  return growth;
}

static int64_t add_part(sct_spans *parts, int64_t start, int64_t end) {
  if (end <= start) return 0;
  if (parts) *SCT_PUSH(*parts) = (struct sct_span){start, end};
  return end - start;
}

int64_t sct_union_add(struct sct_union *set, struct sct_span added, sct_spans *parts) {
  int64_t growth = 0;
  if (set->kept.count >= SCT_MOST_SPANS) forget_older_half(set);
  if (set->forgotten_length && added.start < set->forgotten.end && added.start < added.end) {
    int64_t end = added.end < set->forgotten.end ? added.end : set->forgotten.end;
    growth = add_to_forgotten(set, (struct sct_span){added.start, end});
    added.start = end;
  }
  if (added.end <= added.start) return growth;
  size_t first = sct_first_reaching(&set->kept, added.start), end = first, count = set->kept.count;
  struct sct_span joined = added;
  for (; end < count && set->kept.at[end].start <= added.end; end++) {
    struct sct_span known = set->kept.at[end];
    growth += add_part(parts, added.start, known.start);
    added.start = known.end;
    if (known.start < joined.start) joined.start = known.start;
    if (known.end > joined.end) joined.end = known.end;
  }
  growth += add_part(parts, added.start, added.end);
  if (end == first) SCT_PUSH(set->kept);
  memmove(set->kept.at + first + 1, set->kept.at + end, (count - end) * sizeof joined);
  set->kept.at[first] = joined;
  set->kept.count = count + 1 - (end - first);
  return growth;
}
