#include "profile/number_set.h"

#include <string.h>

enum { RUNS_SHOWN = 6 };

void sct_set_add(sct_number_set *set, int first, int last) {
  size_t end = set->count;
  while (end && set->at[end - 1].first > last + 1) end--;
  size_t at = end;
  for (; at && set->at[at - 1].last + 1 >= first; at--) {
    if (set->at[at - 1].first < first) first = set->at[at - 1].first;
    if (set->at[at - 1].last > last) last = set->at[at - 1].last;
  }
  size_t after = set->count - end;
  if (at == end) SCT_PUSH(*set);
  memmove(&set->at[at + 1], &set->at[end], after * sizeof *set->at);
  set->at[at] = (struct sct_number_run){first, last};
  set->count = at + 1 + after < SCT_MOST_RUNS ? at + 1 + after : SCT_MOST_RUNS;
}

void sct_set_join(sct_number_set *into, const sct_number_set *from) {
  SCT_EACH (run, *from) sct_set_add(into, run->first, run->last);
}

bool sct_set_has(const sct_number_set *set, int number) {
  SCT_EACH (run, *set)
    if (number >= run->first && number <= run->last) return true;
  return false;
}

int sct_set_size(const sct_number_set *set) {
  long size = 0;
  SCT_EACH (run, *set) size += run->last - run->first + 1;
  return size > 1 << 30 ? 1 << 30 : (int)size;
}

char *sct_set_text(const sct_number_set *set) {
  char *text = sct_copy("");
  for (size_t i = 0; i < set->count && i < RUNS_SHOWN; i++) {
    sct_append(&text, "%s%d", i ? ", " : "", set->at[i].first);
    if (set->at[i].last > set->at[i].first) sct_append(&text, "-%d", set->at[i].last);
  }
  if (set->count > RUNS_SHOWN) sct_append(&text, ", ...");
  return text;
}
