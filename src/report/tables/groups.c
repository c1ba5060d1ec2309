/* The groups of ranks, where they have different jobs. */
#include "report/source.h"

static const struct sct_column
    ranks = {"members", "Ranks", SCT_AS_TEXT, .help = "Those of the group."},
    size = {"size", "Size", SCT_AS_CALLS, .help = "How many ranks it has."},
    seconds = {"time", "Time", SCT_IN_SECONDS, .help = "Of its longest rank.", SCT_COMPARED},
    balance = {"balance", "Load balance", SCT_AS_EFFICIENCY, .help = "Among its ranks."},
    in_mpi = {"in_mpi", "In MPI", SCT_IN_PERCENT, .help = "The share of its ranks' time."};

static void fill(struct sct_table *table, const struct sct_source *source) {
  if (source->diagnosis->groups.count < 2) return;
  SCT_EACH (group, source->diagnosis->groups) {
    const struct sct_rank_class *sum = &group->sum;
    sct_add_row(table, -1, sct_word(table->report, "%s", group->title), 0.2); /* all or none */
    sct_put_text(table, ranks,
                 sct_keep_word(table->report, sct_set_text(&sum->ranks, SCT_FEW_RANGES)));
    sct_put(table, size, sum->time.count);
    sct_put(table, seconds, sum->time.max);
    sct_put(table, balance, sum->time.count > 1 ? group->balance : NAN);
    sct_put(table, in_mpi, isnan(group->balance) ? NAN : 1 - sum->busy.sum / sum->time.sum);
  }
}

const struct sct_table_type sct_groups_table = {"groups", "Group of ranks", 0, fill};
