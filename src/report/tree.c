#include "report/tree.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_INDENT = 10 };

/* One per path, after one for the top of the tree. */
struct node {
  bool wanted, shown;
  size_t left_out; /* wanted timers, below it or itself, that no other row accounts for */
  double left_out_time;
};

struct ranked {
  const struct sct_path *path;
  size_t position; /* in the tree, which unlike the index is the same in a stored profile */
};

static int order_longest(const void *left, const void *right) {
  const struct sct_path *a = ((const struct ranked *)left)->path;
  const struct sct_path *b = ((const struct ranked *)right)->path;
  int order = SCT_ORDER(b->time.max, a->time.max);
  if (!order) order = SCT_ORDER(a->depth, b->depth);
  return order ? order
               : SCT_ORDER(((const struct ranked *)left)->position,
                           ((const struct ranked *)right)->position);
}

static void choose(const struct sct_profile *profile, size_t most, sct_path_filter *wanted,
                   const int *order, struct node *nodes) {
  SCT_ARRAY(struct ranked) ranking = {0};
  for (size_t i = 0; i < profile->paths.count; i++)
    if (wanted(profile, &profile->paths.at[order[i]]))
      *SCT_PUSH(ranking) = (struct ranked){&profile->paths.at[order[i]], i};
  SCT_SORT(ranking, order_longest);
  for (size_t i = 0, running = 0; i < ranking.count; i++) {
    struct node *node = &nodes[ranking.at[i].path - profile->paths.at];
    node->shown = i < most || (ranking.at[i].path->running && running++ < most);
    node->wanted = true;
    node->left_out = !node->shown;
  }
  free(ranking.at);
}

/* Children come after their parents, so going backwards each is settled before it is used. */
static void pass_up(const struct sct_profile *profile, struct node *nodes) {
  for (size_t i = profile->paths.count; i-- > 0;) {
    const struct sct_path *path = &profile->paths.at[i];
    struct node *node = &nodes[i], *parent = &nodes[path->parent];
    if (node->shown && !parent->shown) {
      parent->shown = true;
      parent->left_out -= parent->wanted;
    }
    if (node->shown || !node->left_out) continue;
    parent->left_out += node->left_out;
    parent->left_out_time += path->time.sum;
  }
}

char *sct_outline_label(const struct sct_outline *outline, int depth, const char *text) {
  int indent = depth * outline->step;
  if (indent <= DEEPEST_INDENT) return sct_format("%*s%s", indent, "", text);
  return sct_format("%*d: %s", DEEPEST_INDENT, depth, text);
}

static void add_timer(struct sct_outline *outline, const struct sct_profile *profile,
                      const struct sct_path *path) {
  struct sct_figures figures = sct_figures_of(profile, path, outline->length);
  char *label = sct_outline_label(outline, path->depth, path->name);
  sct_append(&label, "%s%s", figures.distorted ? " ~" : "",
             path->unstopped ? " !"
             : path->running ? " *"
                             : "");
  *SCT_PUSH(outline->rows) =
      (struct sct_outline_row){.path = path, .figures = figures, .label = label};
}

static void add_context(struct sct_outline *outline, const struct sct_profile *profile, int index) {
  const struct sct_context *context = &profile->contexts.at[index];
  int first = context->first_rank, last = context->last_rank;
  char **label = &SCT_PUSH(outline->rows)->label;
  if (context->size >= profile->run.ranks || first > last)
    *label = sct_format("Context %s", context->name);
  else if (first == last)
    *label = sct_format("Context %s, rank %d", context->name, first);
  else if (last - first + 1 == context->size)
    *label = sct_format("Context %s, ranks %d-%d", context->name, first, last);
  else
    *label = sct_format("Context %s, %d ranks from %d", context->name, context->size, first);
}

static void add_left_out(struct sct_outline *outline, const struct node *node, int depth,
                         int ranks) {
  if (!node->left_out) return;
  char *text = sct_format("(%s more)", sct_grouped((double)node->left_out).text);
  *SCT_PUSH(outline->rows) =
      (struct sct_outline_row){.label = sct_outline_label(outline, depth, text),
                               .left_out = node->left_out,
                               .left_out_time = node->left_out_time / ranks};
  outline->left_out += node->left_out;
  free(text);
}

/* Ends the subtrees from `path` up to, but without, its ancestor `parent`. */
static void climb(struct sct_outline *outline, const struct sct_profile *profile,
                  const struct node *nodes, int path, int parent) {
  for (; path != parent; path = profile->paths.at[path].parent) {
    const struct sct_path *timer = &profile->paths.at[path];
    add_left_out(outline, &nodes[path], timer->depth + 1,
                 timer->time.count ? timer->time.count : profile->run.ranks);
  }
}

struct sct_outline sct_outline_of(const struct sct_profile *profile, size_t most,
                                  sct_path_filter *wanted) {
  struct sct_outline outline = {.step = 2, .length = sct_run_length(profile)};
  struct node *top = sct_alloc(profile->paths.count + 1, sizeof *top), *nodes = top + 1;
  int *order = sct_path_order(profile, SCT_HOTTEST_FIRST), last = -1;
  choose(profile, most, wanted, order, nodes);
  pass_up(profile, nodes);
  bool contexts = false;
  for (size_t i = 0; i < profile->paths.count; i++) {
    if (!nodes[i].shown) continue;
    contexts |= profile->paths.at[i].context != 0;
    if (2 * profile->paths.at[i].depth > DEEPEST_INDENT) outline.step = 1;
  }

  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[order[i]];
    if (!nodes[order[i]].shown) continue;
    climb(&outline, profile, nodes, last, path->parent);
    if (contexts && (last < 0 || profile->paths.at[last].context != path->context))
      add_context(&outline, profile, path->context);
    add_timer(&outline, profile, path);
    last = order[i];
  }
  climb(&outline, profile, nodes, last, -1);
  add_left_out(&outline, top, 0, profile->run.ranks);
  free(order);
  free(top);
  return outline;
}

void sct_outline_free(struct sct_outline *outline) {
  SCT_EACH (row, outline->rows) free(row->label);
  free(outline->rows.at);
}
