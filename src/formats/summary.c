/* The report of one run in the layouts that need nothing else. */
#include "formats/layouts.h"
#include "formats/table.h"
#include "report/of_run.h"

static bool write_text(const struct sct_view *view, struct sct_text_options options, FILE *out) {
  struct sct_report *report = sct_report_of_run(view->profile, view->baseline);
  sct_lay_out_text(report, options, out);
  sct_report_free(report);
  return true;
}

bool sct_write_summary(const struct sct_view *view, FILE *out) {
  bool colour = view->colour || sct_wants_colour(out);
  return write_text(view, (struct sct_text_options){.colour = colour, .all = view->all}, out);
}

bool sct_write_markdown(const struct sct_view *view, FILE *out) {
  return write_text(view, (struct sct_text_options){.markdown = true, .all = view->all}, out);
}

bool sct_write_tables_csv(const struct sct_view *view, FILE *out) {
  struct sct_report *report = sct_report_of_run(view->profile, view->baseline);
  sct_lay_out_csv(report, out);
  sct_report_free(report);
  return true;
}
