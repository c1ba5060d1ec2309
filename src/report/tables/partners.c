/* The pairs of ranks that wait longest for each other, or else exchange most. */
#include "report/source.h"

enum { MOST_ROWS = 16 };

static const struct sct_column
    waiting = {"waiting", "Waiting", SCT_IN_SECONDS,
               .help =
                   "Of the receivers for the senders on an ideal network, collectives included."},
    bytes = {"bytes", "Bytes", SCT_AS_AMOUNT, .help = "Without collectives.", .symbol = "B"},
    messages = {"messages", "Messages", SCT_AS_CALLS, .help = "Without collectives."};

static int order_longest(const void *left, const void *right) {
  const struct sct_traffic *a = left, *b = right;
  int order = SCT_ORDER(b->waiting, a->waiting);
  if (!order) order = SCT_ORDER(b->bytes, a->bytes);
  return order ? order : SCT_ORDER(sct_map_pair(a->from, a->to), sct_map_pair(b->from, b->to));
}

static const char *block_from(struct sct_table *table, const struct sct_profile *profile,
                              int first) {
  int last = (int)fmin(first + profile->replayed.block, profile->run.ranks) - 1;
  return last > first ? sct_word(table->report, "%d-%d", first, last)
                      : sct_word(table->report, "%d", first);
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  const struct sct_profile *profile = source->profile;
  if (profile->run.narrowed) return;
  SCT_ARRAY(struct sct_traffic) pairs = {0};
  SCT_EACH (pair, profile->replayed.traffic) *SCT_PUSH(pairs) = *pair;
  SCT_SORT(pairs, order_longest);
  if (pairs.count > MOST_ROWS) pairs.count = MOST_ROWS;
  SCT_EACH (pair, pairs) {
    sct_add_row(table, -1,
                sct_word(table->report, "%s to %s", block_from(table, profile, pair->from),
                         block_from(table, profile, pair->to)),
                0);
    sct_put(table, waiting, pair->waiting);
    sct_put(table, bytes, pair->bytes);
    sct_put(table, messages, pair->messages);
  }
  free(pairs.at);
}

const struct sct_table_type sct_partners_table = {"partners", "From rank to rank", 0, fill};
