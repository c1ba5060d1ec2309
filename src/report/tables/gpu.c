/* GPU time by timer, and the efficiencies of the devices. */
#include "analysis/efficiency/devices.h"
#include "report/report.h"

static const struct {
  int metric;
  const char *heading;
} columns[] = {{SCT_GPU_TIME, "In kernels"},     {SCT_GPU_BUSY, "Busy"},
               {SCT_GPU_COPY_TIME, "In copies"}, {SCT_GPU_COPY_BYTES, "Copied"},
               {SCT_GPU_WAIT, "Host waits"},     {SCT_GPU_IDLE, "GPU idles"}};

static bool has_gpu_time(const struct sct_profile *profile, const struct sct_path *path) {
  (void)profile;
  bool any = false;
  for (size_t i = 0; i < SCT_LENGTH(columns); i++)
    any |= sct_amount_or(&path->values, columns[i].metric, 0) > 0;
  return any && path->time.count;
}

static void print_timers(struct sct_document *document, const struct sct_profile *profile) {
  struct sct_outline outline = sct_outline_of(profile, SCT_TIMERS_IN_TABLES, has_gpu_time);
  /* Some ranks may have their idle time although others have not. It is the last column. */
  bool has_idle_time = sct_has_all_gpu_records(profile);
  size_t count = SCT_LENGTH(columns) - !has_idle_time;
  sct_document_begin_table(document, has_idle_time ? "lrrrrrr" : "lrrrrr");
  sct_document_cells(document, profile->run.ranks > 1 ? "GPU time per rank" : "GPU time", NULL);
  for (size_t i = 0; i < count; i++) sct_document_cells(document, columns[i].heading, NULL);
  SCT_EACH (row, outline.rows) {
    sct_label_cell(document, row);
    for (size_t i = 0; row->path && i < count; i++) {
      double amount = sct_amount_or(&row->path->values, columns[i].metric, 0);
      sct_document_cells(document,
                         amount > 0 ? sct_metric_text(sct_metric_of(profile, columns[i].metric),
                                                      amount / row->path->time.count)
                                          .text
                                    : "",
                         NULL);
    }
    if (!row->path) sct_document_end_row(document);
  }
  sct_document_end_table(document);
  if (outline.rows.count)
    sct_document_styled(document, SCT_DIM,
                        "Kernels and copies count for the timer that launched them. "
                        "Busy counts kernels that overlap once.");
  sct_outline_free(&outline);
}

static void print_efficiency(struct sct_document *document, const struct sct_profile *profile) {
  struct sct_device_efficiency efficiency = sct_device_efficiency_of(profile);
  if (!efficiency.devices) return;
  sct_document_begin_table(document, "lrrl");
  sct_document_cell(document, "Whole run, %s GPU%s", sct_grouped(efficiency.devices).text,
                    efficiency.devices > 1 ? "s" : "");
  sct_document_cells(document, "Efficiency", "Lost", "Time is lost when", NULL);
  for (int factor = 0; factor < SCT_DEVICE_FACTORS; factor++) {
    sct_document_cell(document, "%s%s", factor ? "  " : "", sct_device_factor_names[factor].label);
    sct_document_cells(document, sct_percent(efficiency.of[factor]).text,
                       sct_duration(efficiency.lost[factor]).text, NULL);
    sct_styled_cell(document, SCT_DIM, sct_device_factor_names[factor].meaning);
  }
  sct_document_end_table(document);
}

void sct_summarise_gpus(struct sct_document *document, const struct sct_profile *profile) {
  print_timers(document, profile);
  print_efficiency(document, profile);
}
