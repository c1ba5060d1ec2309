/* The one tree of a report: the timers, and under each the code that ran in it. */
#include "report/of_run.h"

#include "analysis/diagnosis/groups.h"

#include <math.h>
#include <string.h>

/* A group's sums know ranks but not threads, so a rank counts as one CPU. */
static void take_times(struct sct_path *path, const struct sct_class_times *times) {
  const struct sct_spread *work = &times->all_work;
  path->time = times->time;
  path->calls = (uint64_t)fmin(fmax(times->calls, 0), 0x1p63);
  path->self = path->thread_time = path->even_time = times->time.sum;
  path->slowest_host = path->busiest_host = NULL;
  path->slowest_thread = SCT_SERIAL_PHASE;
  path->pop_inputs = (struct sct_pop_inputs){.cpus = times->wait.count,
                                             .busiest_rank = work->max_rank,
                                             .elapsed = times->time.max,
                                             .useful_sum = work->sum,
                                             .useful_max = work->max,
                                             .ideal = NAN,
                                             .outside_sum = work->sum,
                                             .outside_max = work->max};
}

/* The timers as one group of ranks ran them. It borrows all but its paths and contexts from
 * `profile`, so free only their `at`. */
static struct sct_profile profile_of_group(const struct sct_profile *profile,
                                           const struct sct_group *group) {
  struct sct_profile own = *profile;
  own.paths = sct_profile_empty().paths;
  own.contexts = sct_profile_empty().contexts;
  SCT_EACH (context, profile->contexts) *SCT_PUSH(own.contexts) = *context;
  SCT_EACH (context, own.contexts)
    if (context->ranks > group->sum.time.count) context->ranks = group->sum.time.count;
  SCT_EACH (whole, profile->paths) {
    const struct sct_class_times *times = &group->times[whole - profile->paths.at];
    struct sct_path *path = SCT_PUSH(own.paths);
    *path = *whole;
    if (times->time.count != whole->time.count) take_times(path, times);
  }
  int program = sct_profile_program(profile);
  for (size_t i = 0; i < own.paths.count; i++) {
    int parent = sct_enclosing_path(profile, (int)i, program);
    if (parent < 0 || own.paths.at[parent].time.count == profile->paths.at[parent].time.count)
      continue;
    own.paths.at[parent].self = fmax(0, own.paths.at[parent].self - group->times[i].time.sum);
  }
  return own;
}

/* In place of a group: all ranks, and the code that several groups have. */
enum { ALL_RANKS = -2, SHARED_CODE = -1 };

/* The first nodes of a branch are its heading, then one for each path, and one for each context. */
struct node {
  const struct sct_table *table; /* NULL for a heading, and for a timer that only leads to others */
  struct sct_table_row row;
  int parent; /* -1 for the heading */
  double share;
  bool used;
};

struct branch {
  struct sct_table *tree;
  const struct sct_source *source;
  SCT_ARRAY(struct node) nodes;
};

enum { HEADING = 0, FIRST_PATH = 1 };

static const char *context_heading(struct sct_report *report, const struct sct_profile *profile,
                                   const struct sct_context *context) {
  int first = context->first_rank, last = context->last_rank;
  if (context->size >= profile->run.ranks || first > last)
    return sct_word(report, "Context %s", context->name);
  if (first == last) return sct_word(report, "Context %s, rank %d", context->name, first);
  if (last - first + 1 == context->size)
    return sct_word(report, "Context %s, ranks %d-%d", context->name, first, last);
  return sct_word(report, "Context %s, %d ranks from %d", context->name, context->size, first);
}

static struct node heading_node(const char *label, int parent) {
  return (struct node){.row = {.path = -1, .label = label, .kind = SCT_HEADING_ROW},
                       .parent = parent};
}

/* "(program)" holds the timers of all contexts, so the other contexts stand under it. */
static void lay_out_timers(struct branch *branch, const char *heading) {
  const struct sct_profile *profile = branch->source->profile;
  int program = sct_profile_program(profile),
      first_context = FIRST_PATH + (int)profile->paths.count;
  bool several_contexts = false;
  SCT_EACH (path, profile->paths) several_contexts |= path->context != 0;
  *SCT_PUSH(branch->nodes) = heading_node(heading, -1);
  SCT_EACH (path, profile->paths) {
    bool under_heading = several_contexts && (path->context || program < 0);
    *SCT_PUSH(branch->nodes) =
        (struct node){.row = {.path = (int)(path - profile->paths.at)},
                      .parent = path->parent >= 0 ? FIRST_PATH + path->parent
                                : under_heading   ? first_context + path->context
                                                  : HEADING};
  }
  SCT_EACH (context, profile->contexts)
    *SCT_PUSH(branch->nodes) = heading_node(context_heading(branch->tree->report, profile, context),
                                            program < 0 ? HEADING : FIRST_PATH + program);
}

/* A row weighs no more than its parent, so that the summary shows none without it. */
static void take_row(struct branch *branch, size_t index, const struct sct_table *table,
                     const struct sct_table_row *row) {
  struct node *nodes = branch->nodes.at;
  double weight = fmax(nodes[index].row.weight, row->weight);
  nodes[index].table = table;
  nodes[index].row = *row;
  nodes[index].row.weight = weight;
  nodes[index].share = sct_cell(row, 0);
  for (int at = (int)index;
       at >= 0 && (at == (int)index || !nodes[at].used || nodes[at].row.weight < weight);
       at = nodes[at].parent) {
    nodes[at].used = true;
    nodes[at].row.weight = fmax(nodes[at].row.weight, weight);
  }
}

static void take_code(struct branch *branch, int group) {
  struct sct_map by_key = {0};
  SCT_EACH (table, branch->tree->report->tables)
    SCT_EACH (row, (*table)->rows) {
      if (!((*table)->flags & SCT_IN_TREE) || !row->key ||
          (group != ALL_RANKS && row->group != group))
        continue;
      int above = row->parent
                      ? sct_map_get(&by_key, (uint64_t)row->path, sct_hash_text(row->parent))
                      : FIRST_PATH + row->path;
      sct_map_put(&by_key, (uint64_t)row->path, sct_hash_text(row->key), (int)branch->nodes.count);
      /* One group's code stands without a parent that several groups have. */
      SCT_PUSH(branch->nodes)->parent = above < 0 ? FIRST_PATH + row->path : above;
      take_row(branch, branch->nodes.count - 1, *table, row);
      struct sct_table_row *own = &branch->nodes.at[branch->nodes.count - 1].row;
      own->kind = SCT_CODE_ROW;
      if (above < 0) own->label = sct_keep_word(branch->tree->report, sct_row_label(*table, row));
    }
  sct_map_free(&by_key);
}

static void add_to_tree(struct sct_table *tree, const struct node *node) {
  struct sct_table_row *row = SCT_PUSH(tree->rows);
  *row = node->row;
  row->cells = (struct sct_table_row){0}.cells;
  if (row->passed_over) row->weight = 0;
  if (!node->table) {
    sct_put(tree, sct_share_column,
            row->kind == SCT_HEADING_ROW && node->share > 0 ? node->share : NAN);
    return;
  }
  /* The tree has the timers' columns, and other tables fill those that they have too. */
  for (size_t i = 0; i < node->row.cells.count; i++)
    SCT_EACH (column, tree->columns)
      if (strcmp(column->key, node->table->columns.at[i].key) == 0)
        sct_put_at(tree, (size_t)(column - tree->columns.at), node->row.cells.at[i]);
}

/* Sums that differ only by the order of their terms are a tie. */
static double rounded_share(const struct node *node) { return round(1e12 * fmax(node->share, 0)); }

/* Of two that are alike, the later one comes first. */
static int longest_first(const void *left, const void *right, const void *unused) {
  (void)unused;
  const struct node *a = left, *b = right;
  int order = SCT_ORDER(rounded_share(b), rounded_share(a));
  if (!order) order = strcmp(a->row.label ? a->row.label : "", b->row.label ? b->row.label : "");
  return order ? order : SCT_ORDER(b, a);
}

static void add_branch(struct branch *branch) {
  struct node *nodes = branch->nodes.at;
  SCT_EACH (node, branch->nodes) {
    if (node->row.path >= 0 && !node->row.label)
      node->row.label = branch->source->profile->paths.at[node->row.path].name;
    if (node->table && !nodes[node->parent].table) nodes[node->parent].share += node->share;
  }
  for (size_t i = FIRST_PATH; i < branch->nodes.count; i++)
    if (!nodes[i].table && nodes[i].parent == HEADING) nodes[HEADING].share += nodes[i].share;
  int *order = SCT_DEPTH_FIRST(branch->nodes, longest_first, NULL);
  nodes[HEADING].row.depth = nodes[HEADING].row.label ? 0 : -1;
  for (size_t i = 0; i < branch->nodes.count; i++) {
    struct node *node = &nodes[order[i]];
    if (node->parent >= 0) {
      const struct sct_table_row *above = &nodes[node->parent].row;
      node->row.depth = above->depth + 1;
      node->row.passed_above = above->passed_above + above->passed_over;
    }
    if (node->used && node->row.depth >= 0) add_to_tree(branch->tree, node);
  }
  free(order);
}

/* `timers` is NULL for a branch that has only code. */
static void grow_branch(struct sct_table *tree, const struct sct_source *source,
                        const char *heading, const struct sct_table *timers, int group) {
  struct branch branch = {tree, source, {0}};
  lay_out_timers(&branch, heading);
  if (timers)
    SCT_EACH (row, timers->rows) take_row(&branch, FIRST_PATH + (size_t)row->path, timers, row);
  take_code(&branch, group);
  add_branch(&branch);
  free(branch.nodes.at);
}

static void grow_group(struct sct_table *tree, const struct sct_source *source,
                       const struct sct_table_type *type, const struct sct_group *group) {
  struct sct_profile profile = profile_of_group(source->profile, group);
  struct sct_source own = sct_source_of(&profile, source->diagnosis);
  own.length = source->length;
  own.ranks = source->ranks;
  /* In a report of its own, as the tree's has the footnotes of the timers already. */
  struct sct_report *scratch = sct_report_new(&profile);
  struct sct_table *timers = sct_add_table(scratch, type->key, type->title);
  type->fill(timers, &own);
  SCT_EACH (row, timers->rows)
    for (size_t i = 0; i < row->cells.count; i++)
      if (timers->columns.at[i].unit == SCT_AS_TEXT)
        row->cells.at[i] = sct_word_cell(tree->report, sct_word_of_cell(scratch, row->cells.at[i]));
  char *ranks = sct_ranks_text(&group->sum.ranks, 3);
  grow_branch(tree, source,
              group->named ? sct_word(tree->report, "Group '%s', %s", group->title, ranks)
                           : sct_word(tree->report, "Group of %s", ranks),
              timers, (int)(group - source->diagnosis->groups.at));
  free(ranks);
  sct_report_free(scratch);
  free((void *)own.timers.at);
  free(profile.paths.at);
  free(profile.contexts.at);
}

void sct_fill_tree(struct sct_table *tree, const struct sct_source *source,
                   const struct sct_table_type *timers) {
  const sct_groups *groups = &source->diagnosis->groups;
  const struct sct_table *trunk = sct_find_table(tree->report, timers->key);
  tree->flags = SCT_IS_TREE;
  SCT_EACH (column, trunk->columns)
    if (!(column->flags & SCT_HIDDEN)) sct_add_column(tree, *column);
  if (groups->count < 2) {
    grow_branch(tree, source, NULL, trunk, ALL_RANKS);
    return;
  }
  SCT_EACH (group, *groups) grow_group(tree, source, timers, group);
  grow_branch(tree, source, "Code of several groups", NULL, SHARED_CODE);
}
