/* The data of the scaling page. web/types.js describes them. */
#include "formats/html/page.h"
#include "formats/scaling/scaling.h"

#include <math.h>

static void print_runs(struct sct_json *json, const struct sct_scaling *scaling) {
  sct_json_open(json, "runs", '[');
  SCT_EACH (run, scaling->runs) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "file", run->file);
    sct_json_integer(json, "cpus", run->cpus);
    sct_json_integer(json, "ranks", run->profile->run.ranks);
    sct_json_integer(json, "threads", run->profile->run.threads);
    sct_page_number(json, "time", run->time);
    sct_page_number(json, "speedup", run->of[SCT_SPEEDUP]);
    sct_page_number(json, "ideal", run->ideal_speedup);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_lines(struct sct_json *json, const struct sct_scaling *scaling) {
  sct_json_open(json, "lines", '[');
  SCT_EACH (line, scaling->lines) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "label", line->label);
    sct_json_integer(json, "depth", line->depth);
    sct_json_open(json, "values", '[');
    for (size_t run = 0; run < scaling->runs.count; run++)
      sct_page_number(json, NULL, line->values[run]);
    sct_json_close(json, ']');
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_limits(struct sct_json *json, const struct sct_scaling *scaling) {
  sct_json_open(json, "limits", '[');
  SCT_EACH (limit, scaling->limits) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "name", limit->name);
    sct_json_string(json, "ownName", limit->own_name);
    sct_page_number(json, "first", limit->first_time);
    sct_page_number(json, "last", limit->last_time);
    sct_page_number(json, "lost", limit->lost);
    sct_page_number(json, "share", limit->share);
    sct_page_number(json, "imbalance", limit->imbalance);
    sct_json_integer(json, "slowestRank", limit->waiting ? -1 : limit->slowest_rank);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_rows(struct sct_json *json, const char *key, const sct_scaling_rows *rows,
                       size_t runs) {
  sct_json_open(json, key, '[');
  SCT_EACH (row, *rows) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "label", row->label);
    sct_json_string(json, "unit", row->unit);
    sct_json_open(json, "values", '[');
    for (size_t run = 0; run < runs; run++) sct_page_number(json, NULL, row->values[run]);
    sct_json_close(json, ']');
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_throughput(struct sct_json *json, const struct sct_scaling *scaling) {
  if (!scaling->unit) return;
  double least = NAN;
  SCT_EACH (run, scaling->runs) least = fmin(least, run->rates.overall);
  struct sct_rate_scale scale = sct_rate_scale_for(scaling->unit, least);
  sct_json_open(json, "throughput", '{');
  sct_json_string(json, "measure", scale.name);
  sct_json_open(json, "overall", '[');
  SCT_EACH (run, scaling->runs)
    sct_json_string(json, NULL, sct_rate_label(&scale, run->rates.overall).text);
  sct_json_close(json, ']');
  sct_json_open(json, "afterFirst", '[');
  SCT_EACH (run, scaling->runs)
    sct_json_string(json, NULL, sct_rate_label(&scale, run->rates.after_first).text);
  sct_json_close(json, ']');
  sct_json_close(json, '}');
  free(scale.name);
}

void sct_write_scaling_html(const struct sct_scaling *scaling, FILE *out) {
  struct sct_json json = sct_page_begin(sct_scaling_template, out);
  sct_json_string(&json, "finding", scaling->verdict);
  sct_json_string(&json, "assumption", scaling->assumption);
  sct_json_string(&json, "timer", scaling->timer);
  sct_json_boolean(&json, "weak", scaling->weak);
  sct_json_open(&json, "notes", '[');
  SCT_EACH (note, scaling->notes) sct_json_string(&json, NULL, *note);
  sct_json_close(&json, ']');
  print_runs(&json, scaling);
  print_lines(&json, scaling);
  print_limits(&json, scaling);
  print_throughput(&json, scaling);
  print_rows(&json, "operations", &scaling->operations, scaling->runs.count);
  print_rows(&json, "metrics", &scaling->metrics, scaling->runs.count);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++)
    print_rows(&json, sct_detail_words[kind].list, &scaling->code[kind], scaling->runs.count);
  sct_page_end(sct_scaling_template, &json);
}
