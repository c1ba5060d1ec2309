#include "profile/details.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static int order_texts(const char *a, const char *b) {
  return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

bool sct_is_unsampled_time(const struct sct_detail *detail) {
  return order_texts(detail->code.name, SCT_NOT_SAMPLED) == 0;
}

double sct_sample_scale(double sampled, double in_calls, double self, int threads) {
  double room = self - in_calls;
  /* Other threads may work while one is in a call, which leaves them more room than that. */
  if (threads > 1) room = fmax(room, fmin(sampled / threads, self));
  return sampled > room && room > 0 ? room / sampled : 1;
}

static int order_kinds(const struct sct_detail *a, const struct sct_detail *b) {
  int order = SCT_ORDER(a->kind, b->kind);
  if (!order) order = order_texts(a->operation, b->operation);
  return order ? order : SCT_ORDER(a->rest, b->rest);
}

int sct_order_details(const void *left, const void *right) {
  const struct sct_detail *a = left, *b = right;
  int order = order_kinds(a, b);
  if (!order) order = SCT_ORDER(a->code.offset, b->code.offset);
  if (!order) order = order_texts(a->code.object, b->code.object);
  return order || a->code.object ? order : order_texts(a->code.name, b->code.name);
}

static int order_by_function(const void *left, const void *right) {
  const struct sct_detail *a = left, *b = right;
  if (!a->code.name != !b->code.name) return a->code.name ? -1 : 1;
  if (!a->code.name) return sct_order_details(a, b);
  int order = order_kinds(a, b);
  return order ? order : order_texts(a->code.name, b->code.name);
}

int sct_order_details_by_line(const void *left, const void *right) {
  const struct sct_detail *a = left, *b = right;
  int order = order_by_function(a, b);
  if (!order) order = order_texts(a->code.object, b->code.object);
  if (!order) order = order_texts(a->code.unit, b->code.unit);
  if (order || !a->code.name || a->kind == SCT_FUNCTION) return order;
  order = SCT_ORDER(a->code.line, b->code.line);
  return order          ? order
         : a->code.line ? order_texts(a->code.file, b->code.file)
                        : SCT_ORDER(a->code.offset, b->code.offset);
}

static int order_longest(const void *left, const void *right) {
  const struct sct_detail *a = left, *b = right;
  int order = SCT_ORDER(a->kind, b->kind);
  if (!order) order = SCT_ORDER(a->rest, b->rest);
  if (!order) order = SCT_ORDER(b->time.all.max, a->time.all.max);
  return order ? order : sct_order_details(a, b);
}

static void add_inputs_of_same_ranks(struct sct_pop_inputs *into,
                                     const struct sct_pop_inputs *from) {
  if (from->cpus > into->cpus) into->cpus = from->cpus;
  into->elapsed += from->elapsed;
  into->useful_sum += from->useful_sum;
  into->useful_max += from->useful_max;
  into->outside_sum += from->outside_sum;
  into->outside_max += from->outside_max;
  into->idle += from->idle;
  into->overhead += from->overhead;
  into->gpu_wait += from->gpu_wait;
}

void sct_detail_add(struct sct_detail *into, const struct sct_detail *from, bool same_rank) {
  if (from->time.all.max > into->time.all.max) into->code = from->code;
  into->calls += from->calls;
  into->bytes += from->bytes;
  if (same_rank)
    sct_ranking_add_part(&into->time, &from->time);
  else
    sct_ranking_add(&into->time, &from->time);
  if (same_rank && into->pop_inputs.cpus)
    add_inputs_of_same_ranks(&into->pop_inputs, &from->pop_inputs);
  else
    sct_pop_inputs_add(&into->pop_inputs, &from->pop_inputs);
}

static void join(sct_details *details, int (*order)(const void *, const void *), bool same_rank) {
  SCT_SORT(*details, order);
  size_t kept = 0;
  SCT_EACH (detail, *details) {
    if (kept && order(&details->at[kept - 1], detail) == 0)
      sct_detail_add(&details->at[kept - 1], detail, same_rank);
    else
      details->at[kept++] = *detail;
  }
  details->count = kept;
}

static void make_rest(struct sct_detail *detail) {
  detail->rest = true;
  detail->code = (struct sct_code){0};
  detail->pop_inputs = (struct sct_pop_inputs){0};
}

void sct_details_settle(sct_details *details, bool same_rank) {
  join(details, sct_order_details, same_rank);
  if (details->count <= SCT_MOST_DETAILS) return;
  SCT_SORT(*details, order_longest);
  for (size_t i = SCT_MOST_DETAILS; i < details->count; i++)
    if (details->at[i].kind == details->at[i - SCT_MOST_DETAILS].kind) make_rest(&details->at[i]);
  join(details, sct_order_details, true);
}

sct_details sct_details_of_kind(const sct_details *details, enum sct_detail_kind kind,
                                enum sct_detail_grouping grouping) {
  sct_details chosen = {0};
  SCT_EACH (detail, *details)
    if (detail->kind == (int)kind) *SCT_PUSH(chosen) = *detail;
  if (grouping != SCT_BY_PLACE) {
    int (*order)(const void *, const void *) =
        grouping == SCT_BY_LINE ? sct_order_details_by_line : order_by_function;
    join(&chosen, order, true);
    SCT_EACH (detail, chosen)
      if (kind == SCT_FUNCTION && detail->calls < SCT_LEAST_SAMPLES) make_rest(detail);
    join(&chosen, order, true);
  }
  SCT_SORT(chosen, order_longest);
  return chosen;
}

char *sct_code_label(const struct sct_code *code, bool with_line) {
  char *label = code->name     ? sct_copy(code->name)
                : code->object ? sct_format("%s+0x%" PRIx64, basename(code->object), code->offset)
                               : sct_copy("(generated code)");
  if (with_line && code->file && code->line)
    sct_append(&label, " (%s:%d)", basename(code->file), code->line);
  else if (with_line && code->unit)
    sct_append(&label, " (%s)", basename(code->unit));
  return label;
}

char *sct_detail_label(const struct sct_detail *detail, bool with_line) {
  const struct sct_code *code = &detail->code;
  return detail->rest && !code->name && !code->object ? sct_copy("(others)")
                                                      : sct_code_label(code, with_line);
}
