/* The orders in which reports list contexts and paths. They depend on the values alone, never on
 * the order in which ranks were merged. */
#include "profile/profile.h"

#include <string.h>

static int order_contexts(const void *left, const void *right, void *data) {
  const struct sct_profile *profile = data;
  int i = *(const int *)left, j = *(const int *)right;
  const struct sct_context *a = &profile->contexts.at[i], *b = &profile->contexts.at[j];
  int order = SCT_ORDER(i != 0, j != 0);
  if (!order) order = SCT_ORDER(a->order, b->order);
  if (!order) order = SCT_ORDER(a->group, b->group);
  return order ? order : strcmp(a->name, b->name);
}

static int *sorted_indices(size_t count, int (*compare)(const void *, const void *, void *),
                           const void *data) {
  int *indices = sct_alloc(count, sizeof *indices);
  for (size_t i = 0; i < count; i++) indices[i] = (int)i;
  qsort_r(indices, count, sizeof *indices, compare, (void *)data);
  return indices;
}

int *sct_context_order(const struct sct_profile *profile) {
  return sorted_indices(profile->contexts.count, order_contexts, profile);
}

struct ordering {
  const struct sct_profile *profile;
  enum sct_sibling_order siblings;
};

static int order_paths(const void *left, const void *right, void *data) {
  const struct ordering *by = data;
  const struct sct_path *a = &by->profile->paths.at[*(const int *)left];
  const struct sct_path *b = &by->profile->paths.at[*(const int *)right];
  if (a->context != b->context)
    return order_contexts(&a->context, &b->context, (void *)by->profile);
  int order = by->siblings == SCT_HOTTEST_FIRST ? SCT_ORDER(b->time.max, a->time.max) : 0;
  if (!order) order = SCT_ORDER(a->first_rank, b->first_rank);
  if (!order && a->time.count) order = SCT_ORDER(a->order, b->order);
  return order ? order : strcmp(a->name, b->name);
}

int *sct_path_order(const struct sct_profile *profile, enum sct_sibling_order siblings) {
  size_t count = profile->paths.count;
  int *ranking = sorted_indices(count, order_paths, &(struct ordering){profile, siblings});
  int *first_child = sct_alloc(count, sizeof(int)), *next = sct_alloc(count, sizeof(int)),
      path = -1;
  memset(first_child, -1, count * sizeof(int));
  for (size_t i = count; i-- > 0;) {
    int parent = profile->paths.at[ranking[i]].parent;
    int *head = parent < 0 ? &path : &first_child[parent];
    next[ranking[i]] = *head;
    *head = ranking[i];
  }
  /* No recursion: nothing on the stack may grow with the timers. */
  for (size_t i = 0; path >= 0; i++) {
    ranking[i] = path;
    if (first_child[path] >= 0) {
      path = first_child[path];
      continue;
    }
    while (path >= 0 && next[path] < 0) path = profile->paths.at[path].parent;
    if (path >= 0) path = next[path];
  }
  free(first_child);
  free(next);
  return ranking;
}
