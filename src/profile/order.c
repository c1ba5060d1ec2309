/* The orders in which reports list contexts, paths and other trees. Those of contexts and paths
 * depend on the values alone, never on the order in which ranks were merged. */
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

struct forest {
  const char *nodes;
  size_t size, parent_offset;
  sct_sibling_comparison *compare;
  const void *data;
};

static int parent_of(const struct forest *forest, int node) {
  return *(const int *)(forest->nodes + (size_t)node * forest->size + forest->parent_offset);
}

static int order_siblings(const void *left, const void *right, void *data) {
  const struct forest *forest = data;
  int i = *(const int *)left, j = *(const int *)right;
  int order = SCT_ORDER(parent_of(forest, i), parent_of(forest, j));
  if (!order && forest->compare)
    order = forest->compare(forest->nodes + (size_t)i * forest->size,
                            forest->nodes + (size_t)j * forest->size, forest->data);
  return order ? order : SCT_ORDER(i, j);
}

int *sct_depth_first(const void *nodes, size_t count, size_t size, size_t parent_offset,
                     sct_sibling_comparison *compare, const void *data) {
  struct forest forest = {nodes, size, parent_offset, compare, data};
  int *order = sorted_indices(count, order_siblings, &forest), node = -1;
  int *first_child = sct_alloc(count, sizeof(int)), *next = sct_alloc(count, sizeof(int));
  memset(first_child, -1, count * sizeof(int));
  for (size_t i = count; i-- > 0;) {
    int parent = parent_of(&forest, order[i]);
    int *head = parent < 0 ? &node : &first_child[parent];
    next[order[i]] = *head;
    *head = order[i];
  }
  /* No recursion: a tree may be thousands of levels deep. */
  for (size_t i = 0; node >= 0; i++) {
    order[i] = node;
    if (first_child[node] >= 0) {
      node = first_child[node];
      continue;
    }
    while (node >= 0 && next[node] < 0) node = parent_of(&forest, node);
    if (node >= 0) node = next[node];
  }
  free(first_child);
  free(next);
  return order;
}

static int by_creation(const void *left, const void *right, const void *profile) {
  const struct sct_path *a = left, *b = right;
  if (a->context != b->context) return order_contexts(&a->context, &b->context, (void *)profile);
  int order = SCT_ORDER(a->first_rank, b->first_rank);
  if (!order && a->time.count) order = SCT_ORDER(a->order, b->order);
  return order ? order : strcmp(a->name, b->name);
}

static int hottest_first(const void *left, const void *right, const void *profile) {
  const struct sct_path *a = left, *b = right;
  int order = a->context == b->context ? SCT_ORDER(b->time.max, a->time.max) : 0;
  return order ? order : by_creation(a, b, profile);
}

int *sct_path_order(const struct sct_profile *profile, enum sct_sibling_order siblings) {
  return SCT_DEPTH_FIRST(profile->paths,
                         siblings == SCT_HOTTEST_FIRST ? hottest_first : by_creation, profile);
}
