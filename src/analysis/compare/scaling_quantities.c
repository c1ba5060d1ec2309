/* The operations, metrics and details of a scaling study. */
#include "report/compare/scaling_parts.h"

#include <math.h>
#include <string.h>

struct study {
  const struct sct_match *match;
  const size_t *order;
};

/* Adds `quantity` to the row of that column. Takes both strings over. */
static void add(const struct study *study, sct_scaling_rows *rows,
                const struct sct_quantity *quantity, enum sct_aspect aspect, char *column,
                char *label) {
  struct sct_scaling_row *row = NULL;
  SCT_EACH (known, *rows)
    if (strcmp(known->column, column) == 0) row = known;
  if (row) {
    free(column);
    free(label);
  } else {
    row = SCT_PUSH(*rows);
    *row = (struct sct_scaling_row){label, column, quantity->unit,
                                    sct_alloc(study->match->runs, sizeof(double))};
    for (size_t run = 0; run < study->match->runs; run++) row->values[run] = NAN;
  }
  for (size_t run = 0; run < study->match->runs; run++) {
    double before = row->values[run], amount = quantity->runs[study->order[run]][aspect];
    row->values[run] =
        quantity->largest || isnan(before + amount) ? fmax(before, amount) : before + amount;
  }
}

static bool lies_within(const struct sct_profile *timers, int timer, int outer) {
  while (timer >= 0 && timer != outer) timer = timers->paths.at[timer].parent;
  return timer == outer;
}

/* Among matched timers it may be in any context. */
static bool is_program(const struct sct_profile *timers, int timer) {
  return timer >= 0 && timers->paths.at[timer].parent < 0 &&
         strcmp(timers->paths.at[timer].name, SCT_PROGRAM_TIMER) == 0;
}

/* A timer's metrics include its children's, so of a whole run only the outermost timers count:
 * SCT_PROGRAM_TIMER if it has that metric, and else those at the top. */
static bool stands_for_run(const sct_quantities *all, const struct sct_quantity *quantity,
                           const struct sct_profile *timers) {
  if (timers->paths.at[quantity->timer].parent >= 0) return false;
  if (is_program(timers, quantity->timer)) return true;
  SCT_EACH (other, *all)
    if (is_program(timers, other->timer) && other->kind == quantity->kind &&
        other->counter == quantity->counter && strcmp(other->key, quantity->key) == 0)
      return false;
  return true;
}

static int order_rows(const void *left, const void *right, void *last) {
  const struct sct_scaling_row *a = left, *b = right;
  size_t run = *(const size_t *)last;
  int order = SCT_ORDER(fmax(b->values[run], 0), fmax(a->values[run], 0));
  return order ? order : strcmp(a->column, b->column);
}

static int order_columns(const void *left, const void *right) {
  return strcmp(((const struct sct_scaling_row *)left)->column,
                ((const struct sct_scaling_row *)right)->column);
}

static void sort_by_last_run(sct_scaling_rows *rows, size_t runs) {
  size_t last = runs - 1;
  if (rows->count) qsort_r(rows->at, rows->count, sizeof *rows->at, order_rows, &last);
}

static struct sct_scaling_row row_of_code(const struct study *study,
                                          const struct sct_matched_code *code) {
  char *timer = sct_match_label(study->match, code->timer);
  struct sct_scaling_row row = {
      sct_copy(code->label),
      sct_format("%s:%s:%s", sct_detail_words[code->kind].key, timer, code->label), "s",
      sct_alloc(study->match->runs, sizeof(double))};
  if (strcmp(timer, SCT_PROGRAM_TIMER) != 0) sct_append(&row.label, " in %s", timer);
  free(timer);
  for (size_t run = 0; run < study->match->runs; run++)
    row.values[run] = code->runs[study->order[run]].mean;
  return row;
}

static void add_code(struct sct_scaling *scaling, const struct study *study,
                     const struct sct_named_run *runs, int timer) {
  sct_matched_codes all = sct_match_code(study->match, runs);
  SCT_EACH (code, all)
    if (lies_within(&study->match->timers, code->timer, timer))
      *SCT_PUSH(scaling->code[code->kind]) = row_of_code(study, code);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++)
    sort_by_last_run(&scaling->code[kind], study->match->runs);
  sct_matched_codes_free(&all);
}

void sct_scaling_quantities(struct sct_scaling *scaling, const struct sct_match *match,
                            const struct sct_named_run *runs, const size_t *order, int timer) {
  const struct study study = {match, order};
  sct_quantities all = sct_quantities_of(match, runs);
  SCT_EACH (quantity, all) {
    const char *key = quantity->key, *label = quantity->label;
    if (quantity->kind == SCT_OF_OPERATION && lies_within(&match->timers, quantity->timer, timer))
      add(&study, &scaling->operations, quantity, SCT_AMOUNT, sct_format("operation:%s", key),
          sct_copy(label));
    if (quantity->kind == SCT_OF_TIMER_METRIC &&
        (timer < 0 ? stands_for_run(&all, quantity, &match->timers) : quantity->timer == timer))
      add(&study, &scaling->metrics, quantity, SCT_AMOUNT,
          sct_format("%s:%s", quantity->counter ? "counter" : "metric", key), sct_copy(label));
    if (quantity->kind == SCT_OF_RANK_METRIC && timer < 0) {
      add(&study, &scaling->metrics, quantity, SCT_AMOUNT, sct_format("rank:%s:mean", key),
          sct_format("%s, mean rank", label));
      add(&study, &scaling->metrics, quantity, SCT_LARGEST_RANK, sct_format("rank:%s:max", key),
          sct_format("%s, largest rank", label));
    }
  }
  sort_by_last_run(&scaling->operations, match->runs);
  add_code(scaling, &study, runs, timer);
  SCT_SORT(scaling->metrics, order_columns);
  sct_quantities_free(&all);
}
