#include "profile/replayed.h"

void sct_delays_take(sct_delays *into, struct sct_delay *delay) {
  SCT_EACH (known, *into) {
    if (known->key != delay->key) continue;
    sct_ranking_add(&known->work, &delay->work);
    known->waiting += delay->waiting;
    known->chained += delay->chained;
    known->critical += delay->critical;
    known->error += delay->error;
    sct_set_join(&known->waiting_ranks, &delay->waiting_ranks);
    free(delay->waiting_ranks.at);
    return;
  }
  *SCT_PUSH(*into) = *delay;
}

static void add_traffic(struct sct_traffic *into, const struct sct_traffic *from) {
  into->messages += from->messages;
  into->bytes += from->bytes;
  into->crossing_messages += from->crossing_messages;
  into->crossing_bytes += from->crossing_bytes;
  into->waiting += from->waiting;
}

static int order_traffic(const void *left, const void *right) {
  const struct sct_traffic *a = left, *b = right;
  return a->to != b->to ? SCT_ORDER(a->to, b->to) : SCT_ORDER(a->from, b->from);
}

/* Each before those inside it. */
static int order_bars(const void *left, const void *right) {
  const struct sct_bar *a = left, *b = right;
  int order = SCT_ORDER(a->rank, b->rank);
  if (!order) order = SCT_ORDER(a->begin, b->begin);
  if (!order) order = SCT_ORDER(b->end, a->end);
  return order ? order : SCT_ORDER(a->depth, b->depth);
}

static int order_arrows(const void *left, const void *right) {
  const struct sct_arrow *a = left, *b = right;
  int order = SCT_ORDER(a->received, b->received);
  if (!order) order = SCT_ORDER(a->to, b->to);
  return order ? order : SCT_ORDER(a->from, b->from);
}

void sct_replayed_settle(struct sct_replayed *replayed) {
  SCT_SORT(replayed->bars, order_bars);
  SCT_SORT(replayed->arrows, order_arrows);
  SCT_SORT(replayed->traffic, order_traffic);
  size_t kept = 0;
  SCT_EACH (cell, replayed->traffic) {
    if (kept && order_traffic(&replayed->traffic.at[kept - 1], cell) == 0)
      add_traffic(&replayed->traffic.at[kept - 1], cell);
    else
      replayed->traffic.at[kept++] = *cell;
  }
  replayed->traffic.count = kept;
}

struct sct_traffic sct_all_traffic(const struct sct_replayed *replayed) {
  struct sct_traffic all = {0};
  SCT_EACH (cell, replayed->traffic) add_traffic(&all, cell);
  return all;
}

char *sct_delayed_code(const struct sct_delay *delay) {
  char *code = sct_code_label(&delay->code, true);
  if (!delay->operation) return code;
  char *words = sct_format("the work before %s in %s", delay->operation, code);
  free(code);
  return words;
}
