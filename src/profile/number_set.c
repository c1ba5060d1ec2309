#include "profile/number_set.h"

#include <string.h>

/* The index of the first range that ends at `number` or later. */
static size_t first_reaching(const sct_number_set *set, int number) {
  size_t low = 0, high = set->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (set->at[middle].last < number)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void sct_set_add(sct_number_set *set, int first, int last) {
  /* The ranges from `at` up to `end` touch the new one, and become part of it. */
  size_t at = first_reaching(set, first - 1), end = at;
  for (; end < set->count && set->at[end].first <= last + 1; end++) {
    if (set->at[end].first < first) first = set->at[end].first;
    if (set->at[end].last > last) last = set->at[end].last;
  }
  size_t after = set->count - end;
  if (at == end) SCT_PUSH(*set);
  memmove(&set->at[at + 1], &set->at[end], after * sizeof *set->at);
  set->at[at] = (struct sct_number_run){first, last};
  set->count = at + 1 + after;
}

void sct_set_join(sct_number_set *into, const sct_number_set *from) {
  if (!from->count) return;
  /* Ranges are added in ascending order, since each one in the middle would move all after it. */
  sct_number_set joined = {0};
  size_t own = first_reaching(into, from->at->first - 1), kept = own, other = 0;
  while (own < into->count || other < from->count) {
    bool takes_own =
        other == from->count || (own < into->count && into->at[own].first < from->at[other].first);
    struct sct_number_run next = takes_own ? into->at[own++] : from->at[other++];
    sct_set_add(&joined, next.first, next.last);
  }
  into->count = kept;
  SCT_EACH (run, joined) *SCT_PUSH(*into) = *run;
  free(joined.at);
}

void sct_set_intersect(sct_number_set *set, const sct_number_set *other) {
  sct_number_set common = {0};
  SCT_EACH (own, *set)
    for (size_t i = first_reaching(other, own->first);
         i < other->count && other->at[i].first <= own->last; i++)
      sct_set_add(&common, own->first > other->at[i].first ? own->first : other->at[i].first,
                  own->last < other->at[i].last ? own->last : other->at[i].last);
  free(set->at);
  *set = common;
}

static bool covers(const sct_number_set *set, int first, int last) {
  size_t at = first_reaching(set, last);
  return at < set->count && set->at[at].first <= first;
}

bool sct_set_has(const sct_number_set *set, int number) { return covers(set, number, number); }

bool sct_set_includes(const sct_number_set *set, const sct_number_set *part) {
  SCT_EACH (run, *part)
    if (!covers(set, run->first, run->last)) return false;
  return true;
}

int sct_set_size(const sct_number_set *set) {
  long size = 0;
  SCT_EACH (run, *set) size += run->last - run->first + 1;
  return size > 1 << 30 ? 1 << 30 : (int)size;
}

char *sct_set_text(const sct_number_set *set, size_t most) {
  char *text = sct_copy("");
  for (size_t i = 0; i < set->count && i < most; i++) {
    sct_append(&text, "%s%d", i ? ", " : "", set->at[i].first);
    if (set->at[i].last > set->at[i].first) sct_append(&text, "-%d", set->at[i].last);
  }
  if (set->count > most) sct_append(&text, ", ...");
  return text;
}

char *sct_ranks_text(const sct_number_set *ranks, size_t most) {
  char *list = sct_set_text(ranks, most);
  char *text = sct_format("rank%s %s", sct_set_size(ranks) == 1 ? "" : "s", list);
  free(list);
  return text;
}
