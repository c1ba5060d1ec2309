/* Folds a thread's call paths into the classic tree, in which a timer stands once: under the
 * deepest timer that was open at every one of its starts. */
#include "formats/classic/classic.h"

enum { NONE = -1 };

/* One per line. */
struct node {
  int parent, first_child, next, depth;
  int first_row, rows;         /* the first through forest.next_row */
  int seen_for, seen_at, seen; /* in how many rows of the node `seen_for` this one is an ancestor */
  bool printed;
};

struct forest {
  const struct sct_classic *table;
  const struct sct_process *process;
  struct sct_total *totals;
  struct node *nodes;
  int *next_row;
  struct sct_map node_of_path; /* and thread */
};

static int order_by_thread(const void *left, const void *right) {
  const struct sct_row *a = &((const struct sct_total *)left)->sum,
                       *b = &((const struct sct_total *)right)->sum;
  return a->thread != b->thread ? SCT_ORDER(a->thread, b->thread) : SCT_ORDER(a->timer, b->timer);
}

static void attach_rows(struct forest *forest, size_t count) {
  const sct_rows *rows = &forest->process->rows;
  for (int i = 0; i < (int)rows->count; i++) {
    const struct sct_row *row = &rows->at[i];
    if (forest->table->profile->paths.at[row->path].context != forest->table->context) continue;
    const struct sct_total key = {.sum = {.timer = row->timer, .thread = row->thread}};
    const struct sct_total *total =
        bsearch(&key, forest->totals, count, sizeof key, order_by_thread);
    if (!total) continue;
    struct node *node = &forest->nodes[total - forest->totals];
    forest->next_row[i] = node->first_row;
    node->first_row = i;
    node->rows++;
    sct_map_put(&forest->node_of_path, (uint64_t)row->path, (uint64_t)row->thread,
                (int)(total - forest->totals));
  }
}

/* Moves *path up to the next timer that the same thread had open, and returns its node. */
static int next_ancestor(const struct forest *forest, int *path, int thread) {
  while ((*path = forest->table->profile->paths.at[*path].parent) >= 0) {
    int node = sct_map_get(&forest->node_of_path, (uint64_t)*path, (uint64_t)thread);
    if (node != NONE) return node;
  }
  return NONE;
}

static int find_parent(const struct forest *forest, int index) {
  const struct node *node = &forest->nodes[index];
  int thread = forest->totals[index].sum.thread, path, above;
  for (int row = node->first_row; row != NONE && node->rows > 1; row = forest->next_row[row]) {
    for (path = forest->process->rows.at[row].path;
         (above = next_ancestor(forest, &path, thread)) != NONE;) {
      struct node *ancestor = &forest->nodes[above];
      if (ancestor->seen_for != index) ancestor->seen = 0;
      ancestor->seen += ancestor->seen_at != row;
      ancestor->seen_for = index;
      ancestor->seen_at = row;
    }
  }
  path = forest->process->rows.at[node->first_row].path;
  while ((above = next_ancestor(forest, &path, thread)) != NONE)
    if (above != index && (node->rows == 1 || forest->nodes[above].seen == node->rows)) break;
  return above;
}

/* No recursion: nothing on the stack may grow with the timers. */
static void print_tree(const struct forest *forest, int root) {
  struct node *nodes = forest->nodes;
  int rank = sct_process_rank_in(forest->process, forest->table->context);
  for (int at = root;;) {
    struct sct_row *total = &forest->totals[at].sum;
    bool fresh = !nodes[at].printed;
    if (fresh) {
      nodes[at].depth = at == root ? 0 : nodes[nodes[at].parent].depth + 1;
      struct sct_classic_key key = {forest->process->timers.at[total->timer], nodes[at].depth, rank,
                                    total->thread};
      sct_classic_total(forest->table, key, total);
      nodes[at].printed = true;
    }
    int child = nodes[at].first_child;
    if (child != NONE) nodes[at].first_child = nodes[child].next;
    if (child == NONE && at == root) return;
    at = child == NONE ? nodes[at].parent : nodes[child].printed ? at : child;
  }
}

void sct_classic_trees(const struct sct_classic *table, const struct sct_process *process,
                       sct_totals *totals) {
  int count = (int)totals->count;
  if (!count) return;
  SCT_SORT(*totals, order_by_thread);
  struct forest forest = {table,
                          process,
                          totals->at,
                          sct_alloc(totals->count, sizeof(struct node)),
                          sct_alloc(process->rows.count, sizeof(int)),
                          {0}};
  struct node *nodes = forest.nodes;
  for (int i = 0; i < count; i++)
    nodes[i] =
        (struct node){.first_child = NONE, .first_row = NONE, .seen_for = NONE, .seen_at = NONE};
  attach_rows(&forest, totals->count);
  for (int i = count; i-- > 0;) {
    int parent = nodes[i].parent = find_parent(&forest, i);
    if (parent == NONE) continue;
    nodes[i].next = nodes[parent].first_child;
    nodes[parent].first_child = i;
  }
  bool follows = false;
  for (int first = 0, end = 0; first < count; first = end) {
    int thread = totals->at[first].sum.thread;
    while (end < count && totals->at[end].sum.thread == thread) end++;
    if (!sct_classic_wants_thread(table, thread)) continue;
    if (follows) sct_classic_rule(table);
    follows = true;
    /* Overlaps and resets can leave timers that are each other's parent. They come second. */
    for (int pass = 0; pass < 2; pass++)
      for (int i = first; i < end; i++)
        if (!nodes[i].printed && (pass || nodes[i].parent == NONE)) print_tree(&forest, i);
  }
  free(nodes);
  free(forest.next_row);
  sct_map_free(&forest.node_of_path);
}
