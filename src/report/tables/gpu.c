/* GPU time by timer, on the mean rank. */
#include "analysis/efficiency/efficiency.h"
#include "report/source.h"

static const struct {
  int metric;
  struct sct_column column;
} columns[] = {
    {SCT_GPU_TIME,
     {"kernels", "In kernels", SCT_IN_SECONDS,
      .help = "Of the kernels that it launched, whenever they ran."}},
    {SCT_GPU_BUSY,
     {"busy", "Busy", SCT_IN_SECONDS, .help = "The same, with kernels that overlap counted once."}},
    {SCT_GPU_COPY_TIME,
     {"copies", "In copies", SCT_IN_SECONDS, .help = "Of the copies that it launched."}},
    {SCT_GPU_COPY_BYTES,
     {"copied", "Copied", SCT_AS_AMOUNT, .symbol = "B", .help = "What those copies moved."}},
    {SCT_GPU_WAIT,
     {"wait", "Host waits", SCT_IN_SECONDS,
      .help = "The time in which the host waited for a device."}},
    {SCT_GPU_IDLE,
     {"idle", "GPU idles", SCT_IN_SECONDS,
      .help = "The time in it for which no device had anything to do."}}};

static void fill(struct sct_table *table, const struct sct_source *source) {
  /* Some ranks may have their idle time although others have not. It is the last column. */
  size_t count = SCT_LENGTH(columns) - !sct_has_all_gpu_records(source->profile);
  SCT_EACH (timer, source->timers) {
    double amounts[SCT_LENGTH(columns)], longest = 0;
    for (size_t i = 0; i < count; i++) {
      amounts[i] = sct_amount_or(&(*timer)->values, columns[i].metric, 0) / (*timer)->time.count;
      if (columns[i].column.unit == SCT_IN_SECONDS) longest = fmax(longest, amounts[i]);
    }
    if (!(longest > 0)) continue;
    sct_add_row(table, sct_path_number(source, *timer), NULL, sct_side_weight(source, longest));
    for (size_t i = 0; i < count; i++)
      sct_put(table, sct_with_flags(columns[i].column, SCT_COMPARED | SCT_ADDS_IN_TURN),
              amounts[i] > 0 ? amounts[i] : NAN);
  }
  sct_add_legend(table, "Kernels and copies count for the timer that launched them.");
}

const struct sct_table_type sct_gpu_table = {"gpu", "GPU time", 0, fill};
