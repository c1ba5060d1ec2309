/* The time and the bytes of file I/O, by timer. */
#include "report/report.h"

#include <math.h>

/* Nearly every program reads its input and prints a log. Less than both of these is not listed. */
static const double LEAST_SHARE = 0.01, LEAST_BYTES = 1e6;

static double bytes_of(const struct sct_path *path) {
  return sct_amount_or(&path->values, SCT_BYTES_READ, 0) +
         sct_amount_or(&path->values, SCT_BYTES_WRITTEN, 0);
}

static bool has_io(const struct sct_profile *profile, const struct sct_path *path) {
  return path->time.count && (bytes_of(path) >= LEAST_BYTES ||
                              sct_io_duration(&path->values) > LEAST_SHARE * profile->run.elapsed);
}

static void io_cells(struct sct_document *document, const struct sct_path *path) {
  double time = sct_io_duration(&path->values), bytes = bytes_of(path);
  double read = sct_amount_or(&path->values, SCT_BYTES_READ, 0);
  if (!(time > 0)) return;
  sct_document_cells(document, sct_duration(time).text,
                     sct_percent(time / fmax(time, path->time.sum)).text,
                     read > 0 ? sct_quantity(read, "B").text : "",
                     bytes > read ? sct_quantity(bytes - read, "B").text : "",
                     bytes > 0 ? sct_quantity(bytes / time, "B/s").text : "", NULL);
}

void sct_summarise_io(struct sct_document *document, const struct sct_profile *profile) {
  struct sct_outline outline = sct_outline_of(profile, SCT_TIMERS_IN_TABLES, has_io);
  sct_document_begin_table(document, "lrrrrr");
  sct_document_cells(document, profile->run.ranks > 1 ? "File I/O, summed over ranks" : "File I/O",
                     "Time", "Of the timer", "Read", "Written", "Rate", NULL);
  SCT_EACH (row, outline.rows) {
    sct_label_cell(document, row);
    if (row->path) io_cells(document, row->path);
    sct_document_end_row(document);
  }
  sct_document_end_table(document);
  sct_outline_free(&outline);
}
