#include "profile/occupancy.h"

enum { WORD_BITS = 64, INSTANTS = WORD_BITS * SCT_OCCUPANCY_WORDS };

static bool is_in_use(const struct sct_occupancy *occupancy) {
  const uint64_t latest = UINT64_C(1) << 62;
  return occupancy->spacing && occupancy->spacing < latest / INSTANTS &&
         occupancy->first <= occupancy->end && occupancy->end < latest;
}

/* An empty one for this time, as fine as it can be with at least that spacing. It begins at a whole
 * word, so that records which come in reverse order seldom move it. */
static struct sct_occupancy spanning(uint64_t start, uint64_t end, uint64_t spacing) {
  for (;; spacing *= 2) {
    uint64_t first = start - start % (WORD_BITS * spacing);
    if ((end - first) / spacing < INSTANTS)
      return (struct sct_occupancy){.first = first, .spacing = spacing, .end = end};
  }
}

static struct sct_occupancy spanning_both(const struct sct_occupancy *one, uint64_t start,
                                          uint64_t end, uint64_t spacing) {
  return spanning(one->first < start ? one->first : start, one->end > end ? one->end : end,
                  one->spacing > spacing ? one->spacing : spacing);
}

/* What `from` has at the instants of `grid`, which is empty and no finer. */
static struct sct_occupancy resampled(const struct sct_occupancy *from, struct sct_occupancy grid) {
  for (uint64_t i = 0; i < INSTANTS; i++) {
    uint64_t instant = grid.first + i * grid.spacing, old = (instant - from->first) / from->spacing;
    if (instant < from->first || old >= INSTANTS) continue;
    struct sct_occupancy_word word = from->words[old / WORD_BITS];
    grid.words[i / WORD_BITS].kernels |= (word.kernels >> old % WORD_BITS & 1) << i % WORD_BITS;
    grid.words[i / WORD_BITS].active |= (word.active >> old % WORD_BITS & 1) << i % WORD_BITS;
  }
  return grid;
}

void sct_occupancy_mark(struct sct_occupancy *occupancy, uint64_t start, uint64_t end,
                        bool kernel) {
  if (!is_in_use(occupancy))
    *occupancy = spanning(start, end, 1);
  else if (start < occupancy->first || (end - occupancy->first) / occupancy->spacing >= INSTANTS)
    *occupancy = resampled(occupancy, spanning_both(occupancy, start, end, 1));
  if (end > occupancy->end) occupancy->end = end;
  uint64_t first = occupancy->first, spacing = occupancy->spacing;
  for (uint64_t i = (start - first + spacing - 1) / spacing; first + i * spacing < end; i++) {
    uint64_t bit = UINT64_C(1) << i % WORD_BITS;
    occupancy->words[i / WORD_BITS].active |= bit;
    if (kernel) occupancy->words[i / WORD_BITS].kernels |= bit;
  }
}

struct bit_counts {
  int in_union, in_each;
};

static uint64_t join_bits(uint64_t one, uint64_t other, struct bit_counts *counts) {
  counts->in_union += __builtin_popcountll(one | other);
  counts->in_each += __builtin_popcountll(one) + __builtin_popcountll(other);
  return one | other;
}

static double share_of(struct bit_counts counts) {
  return counts.in_each ? (double)counts.in_union / counts.in_each : 1;
}

struct sct_union_share sct_occupancy_join(struct sct_occupancy *into,
                                          const struct sct_occupancy *other) {
  if (!is_in_use(into) || !is_in_use(other)) {
    if (is_in_use(other)) *into = *other;
    return (struct sct_union_share){1, 1};
  }
  struct sct_occupancy grid = spanning_both(into, other->first, other->end, other->spacing),
                       added = resampled(other, grid);
  *into = resampled(into, grid);
  struct bit_counts kernels = {0}, active = {0};
  for (int i = 0; i < SCT_OCCUPANCY_WORDS; i++) {
    struct sct_occupancy_word *word = &into->words[i];
    word->kernels = join_bits(word->kernels, added.words[i].kernels, &kernels);
    word->active = join_bits(word->active, added.words[i].active, &active);
  }
  return (struct sct_union_share){share_of(kernels), share_of(active)};
}
