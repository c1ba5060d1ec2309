#include "base/text.h"
#include "formats/scaling/scaling.h"
#include "formats/text/document.h"

#include <math.h>
#include <string.h>

enum { RUNS_ACROSS = 6, MOST_LIMITS = 10, MOST_TIMES = 10 };

static void write_runs(struct sct_document *document, const struct sct_scaling *scaling) {
  sct_document_begin_table(document, "lrrrrrr");
  sct_document_cells(document, "Profile", "CPUs", "Ranks", "Threads", "Time", "Speed-up", "Ideal",
                     NULL);
  SCT_EACH (run, scaling->runs) {
    sct_document_cells(document, run->file, NULL);
    sct_document_cell(document, "%d", run->cpus);
    sct_document_cell(document, "%d", run->profile->run.ranks);
    sct_document_cell(document, "%d", run->profile->run.threads);
    sct_document_cells(document, sct_duration(run->time).text, NULL);
    sct_document_cell(document, isnan(run->of[SCT_SPEEDUP]) ? "-" : "%.2f", run->of[SCT_SPEEDUP]);
    sct_document_cell(document, "%.2f", run->ideal_speedup);
  }
  sct_document_end_table(document);
}

static void write_throughput(struct sct_document *document, const struct sct_scaling *scaling) {
  if (!scaling->unit) return;
  double least = NAN;
  SCT_EACH (run, scaling->runs) least = fmin(least, run->rates.overall);
  struct sct_rate_scale scale = sct_rate_scale_for(scaling->unit, least);
  sct_document_begin_table(document, "lrrr");
  sct_document_cell(document, "Throughput in %s", scale.name);
  sct_document_cells(document, "CPUs", "Whole run", "Without first step", NULL);
  SCT_EACH (run, scaling->runs) {
    sct_document_cells(document, run->file, NULL);
    sct_document_cell(document, "%d", run->cpus);
    sct_document_cells(document, sct_rate_label(&scale, run->rates.overall).text,
                       sct_rate_label(&scale, run->rates.after_first).text, NULL);
  }
  sct_document_end_table(document);
  free(scale.name);
}

static void write_lines(struct sct_document *document, const struct sct_scaling *scaling,
                        size_t first, size_t count) {
  char columns[RUNS_ACROSS + 2] = "l";
  memset(columns + 1, 'r', count);
  sct_document_begin_table(document, columns);
  sct_document_cells(document, "CPUs", NULL);
  for (size_t i = first; i < first + count; i++)
    sct_document_cell(document, "%d", scaling->runs.at[i].cpus);
  SCT_EACH (line, scaling->lines) {
    sct_document_cell(document, "%*s%s", 2 * line->depth, "", line->label);
    for (size_t i = first; i < first + count; i++)
      sct_document_cells(document, sct_percent(line->values[i]).text, NULL);
  }
  sct_document_end_table(document);
}

static void write_rows(struct sct_document *document, const struct sct_scaling *scaling,
                       const char *title, const struct sct_scaling_row *rows, size_t count) {
  char *columns = sct_alloc(scaling->runs.count + 2, 1);
  memset(columns, 'r', scaling->runs.count + 1);
  columns[0] = 'l';
  sct_document_begin_table(document, columns);
  sct_document_cells(document, title, NULL);
  SCT_EACH (run, scaling->runs) sct_document_cell(document, "On %d", run->cpus);
  for (size_t i = 0; i < count; i++) {
    sct_document_cells(document, rows[i].label, NULL);
    for (size_t run = 0; run < scaling->runs.count; run++)
      sct_document_cells(document, sct_amount_text(rows[i].unit, rows[i].values[run]).text, NULL);
  }
  sct_document_end_table(document);
  free(columns);
}

static void write_longest(struct sct_document *document, const struct sct_scaling *scaling,
                          const char *what, const sct_scaling_rows *rows) {
  char *title = sct_format("%s, per rank", what);
  write_rows(document, scaling, title, rows->at,
             rows->count < MOST_TIMES ? rows->count : MOST_TIMES);
  free(title);
}

static void write_limits(struct sct_document *document, const struct sct_scaling *scaling) {
  sct_document_begin_table(document, "lrrrrrr");
  sct_document_cells(document, "Timers that limit scaling", NULL);
  sct_document_cell(document, "On %d", scaling->runs.at->cpus);
  sct_document_cell(document, "On %d", scaling->runs.at[scaling->runs.count - 1].cpus);
  sct_document_cells(document, "Lost", "Share", "Max/mean", "Slowest rank", NULL);
  for (size_t i = 0; i < scaling->limits.count && i < MOST_LIMITS; i++) {
    const struct sct_scaling_limit *limit = &scaling->limits.at[i];
    sct_document_cells(document, limit->name, sct_duration(limit->first_time).text,
                       sct_duration(limit->last_time).text, sct_duration(limit->lost).text,
                       sct_percent(limit->share).text, NULL);
    sct_document_cell(document, isfinite(limit->imbalance) ? "%.2f" : "-", limit->imbalance);
    sct_document_cell(document, limit->waiting ? "(waiting)" : "%d", limit->slowest_rank);
  }
  sct_document_end_table(document);
}

void sct_write_scaling_text(const struct sct_scaling *scaling, FILE *out) {
  struct sct_document document = {.out = out};
  sct_document_paragraph(&document, "%s", scaling->verdict);
  sct_document_paragraph(&document, "%s", scaling->assumption);
  write_runs(&document, scaling);
  write_throughput(&document, scaling);
  for (size_t first = 0; first < scaling->runs.count; first += RUNS_ACROSS) {
    size_t left = scaling->runs.count - first;
    write_lines(&document, scaling, first, left < RUNS_ACROSS ? left : RUNS_ACROSS);
  }
  write_limits(&document, scaling);
  write_longest(&document, scaling, "Operation", &scaling->operations);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++)
    write_longest(&document, scaling, sct_detail_words[kind].title, &scaling->code[kind]);
  write_rows(&document, scaling, "Metric", scaling->metrics.at, scaling->metrics.count);
  SCT_EACH (note, scaling->notes) sct_document_paragraph(&document, "%s", *note);
}
