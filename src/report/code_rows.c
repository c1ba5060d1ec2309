/* What the tables of operations, call sites, functions, regions and kernels share. */
#include "report/source.h"

#include "analysis/efficiency/figures.h"
#include "analysis/stacks/outline.h"

#include <string.h>

/* Of the run, on the slowest rank: shorter code is left to --all. */
static const double LEAST_SHARE = 0.01;
/* Of the run, for code that the tree has only in small parts. */
static const double SCATTERED_SHARE = 0.1;

static int order_longest(const void *left, const void *right) {
  const struct sct_code_of_timer *a = left, *b = right;
  int order = SCT_ORDER(a->detail.rest, b->detail.rest);
  if (!order) order = SCT_ORDER(b->detail.time.all.sum, a->detail.time.all.sum);
  if (!order) order = strcmp(a->path->name, b->path->name);
  return order ? order : sct_order_details(&a->detail, &b->detail);
}

sct_code_list sct_code_of_kind(const struct sct_source *source, enum sct_detail_kind kind) {
  enum sct_detail_grouping grouping = source->compared ? SCT_BY_FUNCTION : SCT_BY_LINE;
  sct_code_list all = {0};
  SCT_EACH (path, source->timers) {
    sct_details details = kind == SCT_FUNCTION
                              ? sct_functions_of(source->profile, *path, grouping)
                              : sct_details_of_kind(&(*path)->details, kind, grouping);
    SCT_EACH (detail, details) *SCT_PUSH(all) = (struct sct_code_of_timer){*path, *detail};
    free(details.at);
  }
  SCT_SORT(all, order_longest);
  return all;
}

/* Code is summed over all groups, but names its ranks at either extreme. */
static int only_group_of(const struct sct_source *source, const struct sct_code_of_timer *code) {
  const struct sct_ranking *time = &code->detail.time;
  SCT_EACH (group, source->diagnosis->groups) {
    int ranks = group->times[sct_path_number(source, code->path)].time.count;
    bool own = time->all.count <= ranks && sct_set_has(&group->sum.ranks, time->all.min_rank);
    for (int i = 0; i < time->most.count; i++)
      own &= sct_set_has(&group->sum.ranks, time->most.at[i].rank);
    if (own || ranks == code->path->time.count) return (int)(group - source->diagnosis->groups.at);
  }
  return -1;
}

/* How much of a rest any one row that it hides can be. */
static double part_of_rest(const struct sct_source *source, const struct sct_code_of_timer *code) {
  double least = INFINITY;
  int listed = 0;
  SCT_EACH (detail, code->path->details) {
    if (detail->kind != code->detail.kind || detail->rest) continue;
    least = fmin(least, detail->time.all.max * source->ranks);
    listed++;
  }
  /* A list that is far from full has lost only the functions with too few samples. */
  if (code->detail.kind == SCT_FUNCTION && listed < SCT_MOST_DETAILS / 2)
    return fmin(1, SCT_LEAST_SAMPLES / (double)code->detail.calls);
  return fmin(1, least / code->detail.time.all.sum);
}

struct sct_table_row *sct_add_code_row(struct sct_table *table, const struct sct_source *source,
                                       const struct sct_code_of_timer *code) {
  const struct sct_detail *detail = &code->detail;
  const struct sct_spread *time = &detail->time.all;
  const struct sct_work *work = &source->diagnosis->work;
  int path = sct_path_number(source, code->path);
  double share = time->max / source->length;
  struct sct_table_row *row =
      sct_add_row(table, path, sct_keep_word(table->report, sct_detail_label(detail, false)),
                  share >= LEAST_SHARE && !detail->rest ? fmin(share, 1) / 2 : 0);
  row->label = sct_keep_word(table->report, sct_detail_label(detail, !source->compared));
  if (path == work->path && work->place && work->frame < 0 &&
      strcmp(work->place, row->label) == 0 && !detail->operation &&
      detail->kind != SCT_OPENMP_REGION)
    row->weight = SCT_ALWAYS;
  row->group = only_group_of(source, code);
  if (detail->rest) row->kind = SCT_REST_ROW;
  if (detail->rest) row->uncertainty = part_of_rest(source, code) / 2;
  table->exhaustive = true;
  sct_put_time(table, source, time, false);
  sct_put_calls(table, source, time, detail->kind == SCT_FUNCTION ? 0 : detail->calls,
                code->path->time.count);
  double scale = detail->kind == SCT_FUNCTION ? sct_function_scale(source->profile, code->path) : 1;
  sct_put(table, sct_published_column, time->sum / scale / source->profile->run.ranks);
  sct_put(table, sct_published_max_column, time->max / scale);
  sct_put(table, sct_published_calls_column, (double)detail->calls);
  return row;
}

static bool is_scattered(const struct sct_source *source, const struct sct_table_row *row) {
  double seconds = sct_cell(row, 0) * source->length * source->ranks, longest = 0;
  sct_frames outline = sct_outline_of(&source->profile->paths.at[row->path], 0);
  SCT_EACH (frame, outline)
    if (frame->code.name && strcmp(frame->code.name, row->key) == 0)
      longest = fmax(longest, sct_frame_seconds(frame));
  free(outline.at);
  return longest > 0 && longest < seconds / 2;
}

void sct_yield_to_stacks(struct sct_table *table, const struct sct_source *source) {
  if (!source->has_stacks || source->compared) return;
  table->flags &= ~SCT_IN_TREE;
  SCT_EACH (row, table->rows)
    if (row->weight < SCT_ALWAYS)
      row->weight =
          sct_cell(row, 0) >= SCATTERED_SHARE && is_scattered(source, row) ? row->weight : 0;
}

void sct_put_balance_of_code(struct sct_table *table, const struct sct_source *source,
                             const struct sct_code_of_timer *code) {
  const struct sct_table_row *row = &table->rows.at[table->rows.count - 1];
  const struct sct_spread *time = &code->detail.time.all;
  int ranks =
      row->group < 0 ? 0 : source->diagnosis->groups.at[row->group].times[row->path].time.count;
  double imbalance =
      ranks > 1 && !code->detail.rest ? fmax(0, time->max * ranks / time->sum - 1) : NAN;
  /* Few samples differ from rank to rank by chance, unless they are nearly all of the timer's. */
  double chance = row->uncertainty * sqrt(ranks * fmin(1, fabs(1 - time->sum / code->path->self)));
  if (2 * chance > fmax(imbalance, 2 * SCT_EVEN)) imbalance = NAN;
  sct_put(table, sct_imbalance_column, imbalance);
  sct_put(table, sct_slowest_column, imbalance > SCT_EVEN ? (double)time->max_rank : NAN);
}
