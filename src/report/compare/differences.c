#include "report/compare/diff.h"

#include <string.h>

/* A value of one run, as text, so that 3 and 3.0 are the same. */
struct fact {
  bool of_run;
  const char *key;
  enum sct_side side;
  char *text;
};
typedef SCT_ARRAY(struct fact) facts;

static void collect_facts(facts *all, const struct sct_profile *profile, enum sct_side side) {
  const struct sct_run *run = &profile->run;
  const char *const texts[][2] = {{"command", run->command},
                                  {"clock", run->clock},
                                  {"processor", run->processor},
                                  {"MPI library", run->mpi_library}};
  *SCT_PUSH(*all) = (struct fact){true, "ranks", side, sct_format("%d", run->ranks)};
  *SCT_PUSH(*all) = (struct fact){true, "threads", side, sct_format("%d", run->threads)};
  for (size_t i = 0; i < SCT_LENGTH(texts); i++)
    if (texts[i][1])
      *SCT_PUSH(*all) = (struct fact){true, texts[i][0], side, sct_copy(texts[i][1])};
  SCT_EACH (attribute, profile->attributes)
    *SCT_PUSH(*all) = (struct fact){false, attribute->key, side, sct_attribute_text(attribute)};
}

static int order_keys(const struct fact *a, const struct fact *b) {
  return a->of_run != b->of_run ? SCT_ORDER(a->of_run, b->of_run) : strcmp(a->key, b->key);
}

static int order_facts(const void *left, const void *right) {
  const struct fact *a = left, *b = right;
  int order = order_keys(a, b);
  if (!order) order = SCT_ORDER(a->side, b->side);
  return order ? order : strcmp(a->text, b->text);
}

/* Takes `count` sorted facts with one key. */
static void compare_fact(sct_differences *differences, const struct fact *same, size_t count) {
  struct sct_difference difference = {same->key, same->of_run, {NULL}};
  char **values = difference.values;
  for (size_t i = 0; i < count; i++) {
    if (i && order_facts(&same[i - 1], &same[i]) == 0) continue;
    char **value = &values[same[i].side];
    if (*value)
      sct_append(value, ", %s", same[i].text);
    else
      *value = sct_copy(same[i].text);
  }
  /* A fact of the run that one side did not record has not changed. */
  bool both = values[SCT_OLD] && values[SCT_NEW];
  if (both ? strcmp(values[SCT_OLD], values[SCT_NEW]) != 0 : !same->of_run) {
    *SCT_PUSH(*differences) = difference;
    return;
  }
  free(values[SCT_OLD]);
  free(values[SCT_NEW]);
}

sct_differences sct_differences_of(const struct sct_named_run *runs,
                                   const size_t counts[SCT_SIDES]) {
  sct_differences differences = {0};
  facts all = {0};
  for (size_t run = 0; run < counts[SCT_OLD] + counts[SCT_NEW]; run++)
    collect_facts(&all, runs[run].profile, run < counts[SCT_OLD] ? SCT_OLD : SCT_NEW);
  SCT_SORT(all, order_facts);
  for (size_t first = 0, end = 0; first < all.count; first = end) {
    while (end < all.count && order_keys(&all.at[first], &all.at[end]) == 0) end++;
    compare_fact(&differences, &all.at[first], end - first);
  }
  SCT_EACH (fact, all) free(fact->text);
  free(all.at);
  return differences;
}
