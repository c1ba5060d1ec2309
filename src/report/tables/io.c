/* The time and the bytes of file I/O, by timer. */
#include "report/source.h"

static const struct sct_column
    seconds = {"time", "Mean", SCT_IN_SECONDS,
               .help = "The mean rank's time in file calls, with the timers within it.",
               SCT_COMPARED | SCT_ADDS_IN_TURN},
    part = {"part", "Of the timer", SCT_IN_PERCENT, .help = "That time over the timer's."},
    bytes_read = {"read",
                  "Read",
                  SCT_AS_AMOUNT,
                  .symbol = "B",
                  .help = "By all ranks.",
                  SCT_COMPARED | SCT_ADDS},
    bytes_written = {"written",
                     "Written",
                     SCT_AS_AMOUNT,
                     .symbol = "B",
                     .help = "By all ranks.",
                     SCT_COMPARED | SCT_ADDS},
    rate = {"rate", "Rate", SCT_AS_AMOUNT, .symbol = "B/s",
            .help = "Of one rank, while it is in file calls."};

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_EACH (timer, source->timers) {
    const struct sct_path *path = *timer;
    double time = sct_io_duration(&path->values),
           read = sct_amount_or(&path->values, SCT_BYTES_READ, 0),
           written = sct_amount_or(&path->values, SCT_BYTES_WRITTEN, 0);
    if (!(time > 0)) continue;
    /* The timers around only repeat it. */
    double own = 0;
    SCT_EACH (group, source->diagnosis->groups)
      own = fmax(own, group->times[sct_path_number(source, path)].io.max);
    sct_add_row(table, sct_path_number(source, path), NULL,
                sct_side_weight(source, path->class_times.count ? own : time / path->time.count));
    sct_put(table, seconds, time / path->time.count);
    sct_put(table, part, time / fmax(time, path->time.sum));
    sct_put(table, bytes_read, read > 0 ? read : NAN);
    sct_put(table, bytes_written, written > 0 ? written : NAN);
    sct_put(table, rate, read + written > 0 ? (read + written) / time : NAN);
  }
}

const struct sct_table_type sct_io_table = {"io", "File I/O", 0, fill};
