/* What the replay found of each piece of work that it tried, whether or not that is a loss. */
#include "report/source.h"

static const struct sct_column
    work = {"work", "Work", SCT_IN_SECONDS, .help = "Of the mean rank that does it."},
    gain = {"gain", "Gain", SCT_IN_SECONDS,
            .help = "If those ranks did the same in each step, and at the same time. It is below 0 "
                    "where other work cancels its imbalance.",
            SCT_SIGNED},
    uncertainty = {"uncertainty", "Give or take", SCT_IN_SECONDS,
                   .help = "Twice the standard error, where only windows were replayed."};

static const char *key_of(struct sct_table *table, const struct sct_delay *delay) {
  if (delay->kind <= SCT_OWN_WORK) return delay->kind == SCT_OWN_WORK ? "its own" : "all inside";
  return sct_keep_word(table->report, sct_delayed_code(delay));
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  if (source->ranks < 2 || source->profile->run.narrowed) return;
  SCT_EACH (timer, source->timers)
    SCT_EACH (delay, (*timer)->delays) {
      int ranks = delay->work.all.count;
      if (!ranks || delay->work.all.max < SCT_NOTABLE * source->length) continue;
      sct_add_row(table, sct_path_number(source, *timer), key_of(table, delay), 0);
      sct_put(table, work, delay->work.all.sum / ranks);
      sct_put(table, gain, delay->waiting / ranks);
      sct_put(table, uncertainty, delay->error > 0 ? 2 * delay->error / ranks : NAN);
    }
}

const struct sct_table_type sct_gains_table = {"gains", "Work to even out", 0, fill};
