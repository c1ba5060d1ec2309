/* How long single calls took, and which timers changed over the run. */
#include "analysis/efficiency/trend.h"
#include "base/text.h"
#include "report/report.h"

#include <math.h>

enum { SPARKLINE_COLUMNS = 10 };

/* A single call per rank is in the call tree already. */
static bool has_calls(const struct sct_profile *profile, const struct sct_path *path) {
  (void)profile;
  return path->time.count && path->history.count && path->calls > (uint64_t)path->time.count;
}

/* Short timers jump about with every interrupt, so a change must cost the run something. */
static bool is_notable(const struct sct_trend *trend, double length) {
  return trend->shape != SCT_STEADY && trend->excess > SCT_NOTABLE * length;
}

static void sparkline_cell(struct sct_document *document, const struct sct_history *history) {
  static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const int top = (int)SCT_LENGTH(bars) - 1;
  double parts[SPARKLINE_COLUMNS], most = 0;
  bool known = sct_time_per_call_in_parts(history, parts, SPARKLINE_COLUMNS);
  char *text = sct_copy("");
  for (int i = 0; known && i < SPARKLINE_COLUMNS; i++) most = fmax(most, parts[i]);
  for (int i = 0; most > 0 && i < SPARKLINE_COLUMNS; i++)
    sct_append(&text, "%s", bars[(int)fmin(fmax(parts[i] / most * (top + 1), 0), top)]);
  sct_document_cells(document, text, NULL);
  free(text);
}

/* A duration, and the rank that it was on. */
static void call_cells(struct sct_document *document, const struct sct_profile *profile,
                       double seconds, int rank) {
  bool known = isfinite(seconds);
  sct_document_cells(document, known ? sct_duration(seconds).text : "",
                     known && profile->run.ranks > 1 ? sct_grouped(rank).text : "", NULL);
}

/* True if the row has a sparkline. */
static bool timer_cells(struct sct_document *document, const struct sct_profile *profile,
                        const struct sct_path *path, double length) {
  const struct sct_history *history = path->history.at;
  struct sct_trend trend = sct_trend_of(profile, path);
  call_cells(document, profile, history->shortest, history->shortest_rank);
  sct_document_cells(document, isnan(trend.usual) ? "" : sct_duration(trend.usual).text, NULL);
  call_cells(document, profile, history->slowest.count ? trend.call.seconds : NAN, trend.call.rank);
  sct_document_cells(document, trend.call.number ? sct_grouped((double)trend.call.number).text : "",
                     NULL);
  if (!is_notable(&trend, length)) return false;
  sct_styled_cell(document, SCT_YELLOW, sct_shape_names[trend.shape]);
  sparkline_cell(document, history);
  return true;
}

void sct_summarise_calls(struct sct_document *document, const struct sct_profile *profile) {
  struct sct_outline outline = sct_outline_of(profile, SCT_TIMERS_IN_TABLES, has_calls);
  bool any_sparkline = false;
  sct_document_begin_table(document, "lrrrrrrrr");
  sct_document_cells(document, "Single calls", "Shortest", "Rank", "Median", "Longest", "Rank",
                     "Call", "Trend", "Over time", NULL);
  SCT_EACH (row, outline.rows) {
    sct_label_cell(document, row);
    if (row->path && has_calls(profile, row->path))
      any_sparkline |= timer_cells(document, profile, row->path, outline.length);
    sct_document_end_row(document);
  }
  sct_document_end_table(document);
  if (any_sparkline)
    sct_document_styled(document, SCT_DIM,
                        "Call is the longest one's number. Over time shows the time "
                        "per call, a bar for each tenth of the calls.");
  sct_outline_free(&outline);
}
