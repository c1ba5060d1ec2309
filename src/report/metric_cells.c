/* The columns of metrics, and of what follows from them, for timers and for nodes. */
#include "report/source.h"

#include "analysis/efficiency/derived.h"

static void put_derived(struct sct_table *table, const struct sct_profile *profile,
                        struct sct_counts counts) {
  static const struct sct_column useful_ipc = {
      "useful_ipc", "Useful IPC", SCT_AS_RATIO,
      .help = "Instructions per cycle, outside MPI and the OpenMP runtime."};
  sct_put(table, useful_ipc,
          counts.inputs->cpus > 1 ? counts.inputs->instructions / counts.inputs->cycles : NAN);
  struct sct_derived derived[SCT_MOST_DERIVED];
  size_t count = sct_derive(profile, counts.values, counts.elapsed, counts.thread_time, derived);
  for (const struct sct_derived *own = derived; own < derived + count; own++) {
    enum sct_unit_kind unit = *own->unit == 'x'   ? SCT_AS_RATIO
                              : *own->unit == '%' ? SCT_IN_PERCENT
                                                  : SCT_AS_AMOUNT;
    sct_put(table,
            (struct sct_column){own->key, own->label, unit, .symbol = own->unit,
                                .help = "A ratio of the sums over ranks and threads."},
            own->value);
  }
}

/* I/O and GPU time have tables of their own. */
static bool is_shown_elsewhere(int metric) {
  return metric == SCT_IO_TIME || metric == SCT_BYTES_READ || metric == SCT_BYTES_WRITTEN ||
         (metric >= SCT_GPU_WAIT && metric <= SCT_GPU_IDLE);
}

void sct_put_counts(struct sct_table *table, const struct sct_profile *profile,
                    struct sct_counts counts, bool compared) {
  struct sct_report *report = table->report;
  put_derived(table, profile, counts);
  SCT_EACH (value, *counts.values) {
    const struct sct_metric *metric = sct_metric_of(profile, value->metric);
    if (metric->internal || (is_shown_elsewhere(value->metric) && !compared)) continue;
    bool summed = metric->merge == SCT_SUM, of_memory = value->metric == SCT_MEMORY_GROWTH;
    struct sct_column column = {
        sct_word(report, "%s:%s", sct_is_counter(metric) ? "counter" : "metric", metric->name),
        metric->label,
        sct_unit_of_metric(metric).kind,
        .symbol = metric->unit,
        .help = summed ? "The sum over ranks and threads." : "The largest of any rank.",
        (summed ? SCT_ADDS : SCT_TAKES_LARGEST) | (of_memory ? SCT_ONLY_IN_FULL : 0)};
    sct_put(table,
            sct_with_flags(column, is_shown_elsewhere(value->metric) ? SCT_HIDDEN
                                   : compared                        ? SCT_COMPARED
                                                                     : 0),
            value->amount);
    if (!summed || of_memory || column.unit == SCT_IN_SECONDS || is_shown_elsewhere(value->metric))
      continue;
    sct_put(table,
            (struct sct_column){sct_word(report, "rate:%s", column.key),
                                sct_word(report, "%s/s", column.heading), SCT_AS_AMOUNT,
                                .symbol = metric->unit,
                                .help = "The sum to its left, over the longest rank's time."},
            value->amount / counts.elapsed);
  }
}
