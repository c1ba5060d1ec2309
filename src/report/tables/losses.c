/* The figures of the diagnosis. */
#include "report/source.h"

static const struct sct_column share = {"share", "Share", SCT_IN_PERCENT,
                                        .help = "The lost time, as a share of the run."},
                               ranks = {"named", "Ranks", SCT_AS_TEXT,
                                        .help = "The slow ones, or the idle ones."},
                               most = {"most", "Their time", SCT_IN_SECONDS,
                                       .help =
                                           "The longest that any of them works there, or idles."},
                               mean = {"usual", "The mean", SCT_IN_SECONDS,
                                       .help = "The same work on the mean rank or thread."};

static void fill(struct sct_table *table, const struct sct_source *source) {
  const sct_losses *losses = &source->diagnosis->losses;
  SCT_EACH (loss, *losses) {
    double part = loss->seconds / source->length;
    sct_add_row(table, loss->path, loss->title,
                loss == losses->at || part >= SCT_LEADING_SHARE ? SCT_ALWAYS : 2 * part);
    sct_put(table, sct_lost_column, loss->seconds);
    sct_put(table, share, part);
    sct_put_text(table, ranks, sct_keep_word(table->report, sct_set_text(&loss->ranks, 2)));
    sct_put(table, most, loss->most);
    sct_put(table, mean, loss->mean);
  }
}

const struct sct_table_type sct_losses_table = {"losses", "Cause of loss", 0, fill};
