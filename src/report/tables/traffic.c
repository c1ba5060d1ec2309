/* How much of the ranks' messages crosses between nodes. */
#include "report/source.h"

static const struct sct_column bytes = {"bytes",       "Bytes",
                                        SCT_AS_AMOUNT, .help = "Of all ranks, without collectives.",
                                        SCT_COMPARED,  "B"},
                               share = {"share", "Share", SCT_IN_PERCENT, .help = "Of all bytes."},
                               messages = {"messages", "Messages", SCT_AS_CALLS,
                                           .help = "Of all ranks."};

static void add_row(struct sct_table *table, const char *key, double weight, double own_bytes,
                    double all_bytes, double own_messages) {
  sct_add_row(table, -1, key, weight);
  sct_put(table, bytes, own_bytes);
  sct_put(table, share, all_bytes > 0 ? own_bytes / all_bytes : NAN);
  sct_put(table, messages, own_messages);
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  const struct sct_profile *profile = source->profile;
  struct sct_traffic all = sct_all_traffic(&profile->replayed);
  if (!(all.messages > 0) || profile->run.narrowed) return;
  double weight = profile->hosts.count > 1 ? 0.02 : 0;
  add_row(table, "between nodes", weight, all.crossing_bytes, all.bytes, all.crossing_messages);
  add_row(table, "within a node", weight, all.bytes - all.crossing_bytes, all.bytes,
          all.messages - all.crossing_messages);
}

const struct sct_table_type sct_traffic_table = {"traffic", "Messages sent", 0, fill};
