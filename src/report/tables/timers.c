/* The call tree, with each timer's MPI operations under it. */
#include "analysis/efficiency/figures.h"
#include "base/text.h"
#include "formats/summary/groups.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

/* The operations to list, shared among the timers that have any, and the least that each gets. */
enum { OPERATIONS = 24, OPERATIONS_OF_EACH = 3 };
enum { MOST_GROUPS = 8 };

struct tree {
  struct sct_document *document;
  const struct sct_profile *profile;
  struct sct_outline outline;
  double length;
  size_t operations_of_each;
  bool ranks; /* there are several */
  bool flat;
  bool part; /* of the ranks: one group, or those that were asked for */
  bool any_row, any_left_out;
  bool any_running, any_unstopped, any_short, any_operation, any_abbreviated, any_by_useful_time;
};

static bool ran(const struct sct_profile *profile, const struct sct_path *path) {
  (void)profile;
  return path->time.count > 0;
}

static void time_cell(const struct tree *tree, bool shown, double seconds) {
  sct_document_cells(tree->document, shown ? sct_duration(seconds).text : "", NULL);
}

/* Share, Max and Mean. */
static void total_cells(const struct tree *tree, const struct sct_spread *time) {
  sct_document_cells(tree->document, sct_percent(time->max / tree->length).text, NULL);
  time_cell(tree, true, time->max);
  time_cell(tree, tree->ranks, sct_spread_mean(time));
}

/* Calls, Per call and Ranks. */
static void count_cells(const struct tree *tree, const struct sct_path *path, uint64_t calls,
                        const struct sct_spread *time) {
  double each = (double)calls / time->count;
  if (!calls)
    sct_document_cells(tree->document, "", NULL);
  else if (each < 99.95 && each != floor(each))
    sct_document_cell(tree->document, "%.1f", each);
  else
    sct_document_cells(tree->document,
                       (each < 999999.5 ? sct_grouped(each) : sct_quantity(each, "")).text, NULL);
  time_cell(tree, calls && !tree->ranks && tree->profile->run.threads == 1,
            time->sum / (double)calls);
  const struct sct_context *context = &tree->profile->contexts.at[path->context];
  int size = tree->part ? context->ranks : path->context ? context->size : tree->profile->run.ranks;
  sct_document_cells(tree->document, time->count < size ? sct_grouped(time->count).text : "", NULL);
}

static void imbalance_cell(const struct tree *tree, const struct sct_figures *figures) {
  double imbalance = figures->imbalance;
  char text[16] = "";
  if (!isnan(imbalance))
    snprintf(text, sizeof text, imbalance < 99 ? "%.0f%%" : "%.0fx",
             imbalance < 99 ? 100 * imbalance : imbalance);
  bool matters =
      imbalance > 0.1 && figures->longest - figures->balanced > SCT_NOTABLE * tree->length;
  sct_styled_cell(tree->document, matters ? SCT_YELLOW : SCT_PLAIN, text);
}

static void slowest_cell(struct tree *tree, const struct sct_figures *figures) {
  const char *host = tree->profile->hosts.count != 1 ? figures->slowest_host : NULL;
  int rank = figures->slowest_rank, thread = figures->slowest_thread;
  char *text = !tree->ranks ? (thread < 0 ? sct_copy("") : sct_format("thread %d", thread))
               : thread < 0 ? sct_format(host ? "r%d" : "rank %d", rank)
                            : sct_format("r%d t%d", rank, thread);
  if (tree->ranks && host) {
    /* A domain tells nothing, but the first part of an address is not enough. */
    bool address = !host[strspn(host, "0123456789.")];
    sct_append(&text, " %.*s", (int)strcspn(host, address ? "" : "."), host);
  }
  tree->any_abbreviated |= tree->ranks && (host || thread >= 0);
  sct_document_cells(tree->document, text, NULL);
  free(text);
}

static void timer_row(struct tree *tree, const struct sct_outline_row *row) {
  const struct sct_path *path = row->path;
  tree->any_short |= row->figures.distorted;
  tree->any_by_useful_time |= row->figures.by_useful_time && !isnan(row->figures.imbalance);
  tree->any_running |= path->running && !path->unstopped;
  tree->any_unstopped |= path->unstopped;
  sct_label_cell(tree->document, row);
  total_cells(tree, &path->time);
  time_cell(tree, !tree->flat, row->figures.self);
  count_cells(tree, path, path->calls, &path->time);
  imbalance_cell(tree, &row->figures);
  slowest_cell(tree, &row->figures);
}

/* For the rest of a list, of which only the time of the mean rank is known. */
static void rest_cells(const struct tree *tree, double mean) {
  sct_document_cells(tree->document, tree->ranks ? "" : sct_percent(mean / tree->length).text,
                     NULL);
  time_cell(tree, !tree->ranks, mean);
  time_cell(tree, tree->ranks, mean);
  sct_document_end_row(tree->document);
}

static void operation_label(const struct tree *tree, const struct sct_path *path, char *text) {
  char *label = sct_outline_label(&tree->outline, path->depth + 1, text);
  sct_document_cells(tree->document, label, NULL);
  free(label);
  free(text);
}

static void operation_row(const struct tree *tree, const struct sct_path *path,
                          const struct sct_operation *operation) {
  operation_label(tree, path, sct_format("[%s]", operation->name));
  total_cells(tree, &operation->time);
  sct_document_cells(tree->document, "", NULL);
  count_cells(tree, path, operation->calls, &operation->time);
  if (operation->bytes > 0 && operation->calls) {
    double each = ceil(operation->bytes / (double)operation->calls);
    sct_document_cells(tree->document, "", NULL);
    sct_document_cell(tree->document, "(%s each)", sct_quantity(each, "B").text);
  }
  sct_document_end_row(tree->document);
}

static int order_operations(const void *left, const void *right) {
  const struct sct_operation *a = left, *b = right;
  int order = SCT_ORDER(b->time.max, a->time.max);
  return order ? order : strcmp(a->name, b->name);
}

static void operation_rows(struct tree *tree, const struct sct_path *path) {
  SCT_ARRAY(struct sct_operation) sorted = {0};
  SCT_EACH (operation, path->operations)
    if (operation->time.count) *SCT_PUSH(sorted) = *operation;
  SCT_SORT(sorted, order_operations);
  size_t shown =
      sorted.count > tree->operations_of_each + 1 ? tree->operations_of_each : sorted.count;
  double rest = 0;
  tree->document->style = SCT_DIM;
  for (size_t i = 0; i < shown; i++) operation_row(tree, path, &sorted.at[i]);
  for (size_t i = shown; i < sorted.count; i++) rest += sorted.at[i].time.sum;
  if (shown < sorted.count) {
    operation_label(tree, path, sct_format("[%zu more]", sorted.count - shown));
    rest_cells(tree, rest / path->time.count);
  }
  tree->document->style = SCT_PLAIN;
  tree->any_operation |= shown > 0;
  free(sorted.at);
}

static void print_legend(const struct tree *tree) {
  char *text = sct_copy("");
  if (tree->ranks)
    sct_append(
        &text,
        "Share and Max are the slowest rank's total time; Mean, Self and Calls are per rank. ");
  if (tree->any_by_useful_time)
    sct_append(&text, "Imbal. and Slowest go by useful time, where a timer has any. ");
  if (tree->any_abbreviated) sct_append(&text, "r=rank, t=thread. ");
  if (tree->any_operation) sct_append(&text, "[...]=part of the timer's self time. ");
  if (tree->any_running) sct_append(&text, "*=still running. ");
  if (tree->any_unstopped)
    sct_append(&text, "!=a stop was skipped, so it holds time that is not its own. ");
  if (tree->any_short)
    sct_append(&text, "~=under %s a call, so measuring distorts it. ",
               sct_duration(sct_distortion_limit(tree->profile)).text);
  if (tree->flat) sct_append(&text, "Set SCT_NESTEDTIMERS=1 for the call tree and self times. ");
  if (tree->any_left_out)
    sct_append(&text, "The formats classic, csv, json and html list every timer.");
  if (*text && tree->any_row) sct_document_styled(tree->document, SCT_DIM, text);
  free(text);
}

static size_t operations_of_each(const struct sct_outline *outline) {
  size_t timers = 0;
  SCT_EACH (row, outline->rows) timers += row->path && row->path->operations.count;
  size_t share = OPERATIONS / (timers + 1);
  return share > OPERATIONS_OF_EACH ? share : OPERATIONS_OF_EACH;
}

static bool has_operations(const struct sct_profile *profile, const struct sct_path *path) {
  return ran(profile, path) && path->operations.count;
}

/* Without `figures`, timers are only the headings of their operations. */
static void print_tree(struct tree *tree, const struct sct_profile *profile, const char *heading,
                       bool figures) {
  struct sct_document *document = tree->document;
  tree->profile = profile;
  tree->outline = sct_outline_of(profile, SCT_TIMERS_IN_TREE, figures ? ran : has_operations);
  tree->operations_of_each = operations_of_each(&tree->outline);
  tree->any_row |= tree->outline.rows.count > 0;
  tree->any_left_out |= tree->outline.left_out > 0;
  if (heading && tree->outline.rows.count) {
    sct_document_styled(document, SCT_BOLD, heading);
    document->begun = false; /* no blank line between a heading and its table */
  }
  sct_document_begin_table(document, "lrrrrrrrrl");
  sct_document_cells(document, "Timer", "Share", tree->ranks ? "Max" : "Total", "Mean", "Self",
                     "Calls", "Per call", "Ranks", "Imbal.", "Slowest", NULL);
  SCT_EACH (row, tree->outline.rows) {
    bool has_run = row->path && ran(profile, row->path);
    if (has_run && figures) {
      timer_row(tree, row);
    } else {
      sct_label_cell(document, row);
      if (row->left_out && figures) rest_cells(tree, row->left_out_time);
      sct_document_end_row(document);
    }
    if (has_run) operation_rows(tree, row->path);
  }
  sct_document_end_table(document);
  sct_outline_free(&tree->outline);
}

static void print_groups(struct tree *tree, const struct sct_profile *profile,
                         const sct_groups *groups) {
  tree->part = true;
  for (size_t i = 0; i < groups->count && i < MOST_GROUPS; i++) {
    struct sct_profile own = sct_profile_of_group(profile, &groups->at[i]);
    char *heading = sct_group_heading(&groups->at[i]);
    own.run.whole_length = tree->length;
    print_tree(tree, &own, heading, true);
    free(heading);
    sct_borrowed_free(&own);
  }
  if (groups->count > MOST_GROUPS)
    sct_document_paragraph(tree->document, "JSON lists all %zu groups, and --ranks chooses one.",
                           groups->count);
  struct sct_profile between = sct_profile_between_groups(profile, groups);
  print_tree(tree, &between, "Operations that several groups call", false);
  sct_borrowed_free(&between);
  tree->profile = profile;
}

void sct_summarise_timers(struct sct_document *document, const struct sct_profile *profile,
                          const sct_groups *groups) {
  struct tree tree = {.document = document,
                      .length = sct_run_length(profile),
                      .ranks = profile->run.ranks > 1,
                      .flat = sct_lacks_nesting(profile),
                      .part = profile->run.narrowed};
  if (groups->count > 1)
    print_groups(&tree, profile, groups);
  else
    print_tree(&tree, profile, NULL, true);
  print_legend(&tree);
}
