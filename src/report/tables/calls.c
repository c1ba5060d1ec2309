/* How long single calls took, and which timers changed over the run. */
#include "analysis/efficiency/trend.h"
#include "report/source.h"

enum { SPARKLINE_COLUMNS = 10 };

static const struct sct_column
    shortest = {"shortest", "Shortest", SCT_IN_SECONDS, .help = "The shortest call of any rank."},
    median = {"median", "Median", SCT_IN_SECONDS, .help = "Of the calls of all ranks, within 10%."},
    p90 = {"p90", "p90", SCT_IN_SECONDS, .help = "The time that 90% of the calls do not exceed.",
           SCT_ONLY_IN_FULL},
    p99 = {"p99", "p99", SCT_IN_SECONDS, .help = "The time that 99% of the calls do not exceed.",
           SCT_ONLY_IN_FULL},
    first = {"first", "First", SCT_IN_SECONDS, .help = "The longest of the ranks' first calls.",
             SCT_ONLY_IN_FULL},
    longest = {"longest", "Longest", SCT_IN_SECONDS, .help = "The longest call of any rank."},
    rank = {"rank", "Rank", SCT_AS_ID, .help = "Of the longest call."},
    number = {"call", "Call", SCT_AS_CALLS, .help = "The number of the longest call, from 1."},
    shape = {"trend", "Trend", SCT_AS_TEXT, .help = "A change over the run that costs 2% of it."},
    over_time = {"over_time", "Over time", SCT_AS_TEXT,
                 .help = "The time per call, with a bar for each tenth of the calls."};

static const char *sparkline(struct sct_report *report, const struct sct_history *history) {
  static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const int top = (int)SCT_LENGTH(bars) - 1;
  double parts[SPARKLINE_COLUMNS], most = 0;
  bool known = sct_time_per_call_in_parts(history, parts, SPARKLINE_COLUMNS);
  char *text = sct_copy("");
  for (int i = 0; known && i < SPARKLINE_COLUMNS; i++) most = fmax(most, parts[i]);
  for (int i = 0; most > 0 && i < SPARKLINE_COLUMNS; i++)
    sct_append(&text, "%s", bars[(int)fmin(fmax(parts[i] / most * (top + 1), 0), top)]);
  return sct_keep_word(report, text);
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_EACH (timer, source->timers) {
    const struct sct_path *path = *timer;
    const struct sct_history *history = sct_history_in(&path->history);
    /* A single call per rank is in the tree already. */
    if (!history || path->calls <= (uint64_t)path->time.count || sct_mixes_groups(source, path))
      continue;
    struct sct_trend trend = sct_trend_of(source->profile, path);
    /* Short timers jump about with every interrupt, so a change must cost the run something. */
    double weight = trend.shape == SCT_STEADY ? 0 : sct_side_weight(source, trend.excess);
    bool has_longest = history->slowest.count > 0;
    sct_add_row(table, sct_path_number(source, path), NULL, weight);
    sct_put(table, shortest, history->shortest);
    sct_put(table, median, trend.usual);
    sct_put(table, p90, sct_history_quantile(history, 0.9));
    sct_put(table, p99, sct_history_quantile(history, 0.99));
    sct_put(table, first, history->first.count ? history->first.max : NAN);
    sct_put(table, longest, has_longest ? trend.call.seconds : NAN);
    sct_put(table, rank, has_longest && source->several_ranks ? (double)trend.call.rank : NAN);
    sct_put(table, number, trend.call.number ? (double)trend.call.number : NAN);
    sct_put_text(table, shape, weight ? sct_shape_names[trend.shape] : NULL);
    sct_put_text(table, over_time, weight ? sparkline(table->report, history) : NULL);
  }
}

const struct sct_table_type sct_calls_table = {"calls", "Single calls", 0, fill};
