/* Metrics and what follows from them: by timer, and for the job and its nodes. */
#include "analysis/efficiency/derived.h"
#include "base/text.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

enum { MOST_NODES = 8 };

/* What a timer or a node counted. */
struct counts {
  const sct_values *values;
  const struct sct_usage *usage;
  double elapsed, thread_time;
};

static struct counts counts_of(const struct sct_path *path) {
  return (struct counts){&path->values, &path->usage, path->time.max, path->thread_time};
}

/* I/O, memory and GPU time have sections of their own. */
static bool is_tabled(const struct sct_profile *profile, int metric) {
  return !sct_metric_of(profile, metric)->internal && metric != SCT_IO_TIME &&
         metric != SCT_BYTES_READ && metric != SCT_BYTES_WRITTEN && metric != SCT_MEMORY_GROWTH &&
         (metric < SCT_GPU_WAIT || metric > SCT_GPU_IDLE);
}

static sct_metric_list tabled_metrics(const struct sct_profile *profile) {
  sct_metric_list all = sct_shown_metrics(profile), tabled = {0};
  SCT_EACH (metric, all)
    if (is_tabled(profile, *metric)) *SCT_PUSH(tabled) = *metric;
  free(all.at);
  return tabled;
}

/* Every metric gets a column after the `own` ones, as the empty ones are not printed.
 * Returns what to free after the table. */
static char *begin_table(struct sct_document *document, const struct sct_profile *profile,
                         const sct_metric_list *shown, const char *const *own, size_t own_count) {
  size_t derived = 0;
  while (sct_derived_label(derived)) derived++;
  size_t count = own_count + derived + 1 + shown->count;
  char *columns = memset(sct_alloc(count + 1, 1), 'r', count);
  columns[0] = 'l';
  sct_document_begin_table(document, columns);
  for (size_t i = 0; i < own_count; i++) sct_document_cells(document, own[i], NULL);
  sct_document_cells(document, "Useful IPC", NULL);
  for (size_t i = 0; i < derived; i++) sct_document_cells(document, sct_derived_label(i), NULL);
  SCT_EACH (metric, *shown)
    sct_document_cells(document, sct_metric_of(profile, *metric)->label, NULL);
  return columns;
}

static void count_cells(struct sct_document *document, const struct sct_profile *profile,
                        const sct_metric_list *shown, struct counts counts) {
  double useful_ipc = counts.usage->instructions / counts.usage->cycles;
  bool differs = counts.usage->cpus > 1 && isfinite(useful_ipc);
  if (differs)
    sct_document_cell(document, "%.2f", useful_ipc);
  else
    sct_document_cells(document, "", NULL);
  struct sct_derived metrics[SCT_MOST_DERIVED];
  size_t count = sct_derive(profile, counts.values, counts.elapsed, counts.thread_time, metrics);
  for (size_t i = 0, next = 0; sct_derived_label(i); i++) {
    bool known = next < count && strcmp(metrics[next].label, sct_derived_label(i)) == 0;
    sct_document_cells(document, known ? metrics[next++].text.text : "", NULL);
  }
  SCT_EACH (index, *shown) {
    const struct sct_metric *metric = sct_metric_of(profile, *index);
    double amount = sct_amount_or(counts.values, *index, NAN);
    char unit[16];
    snprintf(unit, sizeof unit, "%.12s/s", metric->unit);
    if (isnan(amount) || metric->merge != SCT_SUM || strcmp(metric->unit, "s") == 0)
      sct_document_cells(document, isnan(amount) ? "" : sct_metric_text(metric, amount).text, NULL);
    else
      sct_document_cell(
          document, "%s %9s", sct_metric_text(metric, amount).text,
          sct_quantity(counts.elapsed > 0 ? amount / counts.elapsed : NAN, unit).text);
  }
}

static bool has_shown_values(const struct sct_profile *profile, const struct sct_path *path) {
  SCT_EACH (value, path->values)
    if (is_tabled(profile, value->metric)) return true;
  return false;
}

/* What "(program)" counted are the job's totals, which have their own table. */
static bool has_counts(const struct sct_profile *profile, const struct sct_path *path) {
  return has_shown_values(profile, path) && strcmp(path->name, SCT_PROGRAM_TIMER) != 0;
}

void sct_summarise_counters(struct sct_document *document, const struct sct_profile *profile) {
  static const char *const headings[] = {"Counters by timer"};
  sct_metric_list shown = tabled_metrics(profile);
  char *columns = begin_table(document, profile, &shown, headings, SCT_LENGTH(headings));
  struct sct_outline outline = sct_outline_of(profile, SCT_TIMERS_IN_TABLES, has_counts);
  SCT_EACH (row, outline.rows) {
    sct_label_cell(document, row);
    if (row->path) count_cells(document, profile, &shown, counts_of(row->path));
    sct_document_end_row(document);
  }
  sct_document_end_table(document);
  sct_outline_free(&outline);
  free(columns);
  free(shown.at);
}

/* The mean useful time of a CPU; NAN if it was not measured. */
static double useful_time(const struct sct_usage *usage) {
  return usage->cpus ? usage->useful_sum / usage->cpus : NAN;
}

static void total_cells(struct sct_document *document, const struct sct_profile *profile,
                        const sct_metric_list *shown, int ranks, struct counts counts) {
  int cpus = counts.usage->cpus;
  sct_document_cells(document, sct_grouped(ranks).text, cpus ? sct_grouped(cpus).text : "",
                     sct_duration(counts.elapsed).text,
                     cpus ? sct_duration(useful_time(counts.usage)).text : "", NULL);
  count_cells(document, profile, shown, counts);
}

static int order_busiest(const void *left, const void *right) {
  const struct sct_host *a = left, *b = right;
  int order = SCT_ORDER(fmax(0, useful_time(&b->usage)), fmax(0, useful_time(&a->usage)));
  if (!order) order = SCT_ORDER(b->time, a->time);
  return order ? order : SCT_ORDER(a->first_rank, b->first_rank);
}

/* Of many nodes, those at either end tell most. */
static void node_rows(struct sct_document *document, const struct sct_profile *profile,
                      const sct_metric_list *shown) {
  SCT_ARRAY(struct sct_host) nodes = {0};
  SCT_EACH (host, profile->hosts) *SCT_PUSH(nodes) = *host;
  SCT_SORT(nodes, order_busiest);
  for (size_t i = 0; i < nodes.count; i++) {
    if (i == MOST_NODES / 2 && nodes.count > MOST_NODES + 1) {
      sct_document_cell(document, "  (%s more)",
                        sct_grouped((double)(nodes.count - MOST_NODES)).text);
      sct_document_end_row(document);
      i += nodes.count - MOST_NODES;
    }
    const struct sct_host *node = &nodes.at[i];
    sct_document_cell(document, "  %s", node->name);
    total_cells(document, profile, shown, node->ranks,
                (struct counts){&node->values, &node->usage, node->time, NAN});
  }
  free(nodes.at);
}

void sct_summarise_nodes(struct sct_document *document, const struct sct_profile *profile) {
  static const char *const headings[] = {"Totals", "Ranks", "CPUs", "Time", "Useful"};
  int index = sct_profile_program(profile);
  if (index < 0) return;
  const struct sct_path *program = &profile->paths.at[index];
  if (profile->hosts.count > 1 || has_shown_values(profile, program)) {
    sct_metric_list shown = tabled_metrics(profile);
    char *columns = begin_table(document, profile, &shown, headings, SCT_LENGTH(headings));
    sct_document_cell(document, "Job%s%s", profile->hosts.count == 1 ? " on " : "",
                      profile->hosts.count == 1 ? profile->hosts.at->name : "");
    total_cells(document, profile, &shown, program->time.count, counts_of(program));
    if (profile->hosts.count > 1) node_rows(document, profile, &shown);
    sct_document_end_table(document);
    free(columns);
    free(shown.at);
  }
  bool counts_cycles = false; /* if they are missing from the totals, a note says why */
  SCT_EACH (metric, profile->metrics)
    counts_cycles |= sct_event_has_role(metric->name, "PAPI_TOT_CYC");
  if (!counts_cycles)
    sct_document_paragraph(
        document,
        "IPC was not measured: it needs hardware counters. 'sct events' lists those that work.");
}
