/* What lies inside the timers: a table each of functions, call sites, OpenMP regions and kernels.
 */
#include "base/text.h"
#include "report/report.h"
#include "profile/rank_classes.h"

#include <math.h>

enum { MOST_ROWS = 10 };
/* Of the run, for the slowest rank. */
static const double LEAST_SHARE = 0.005;

struct row {
  const struct sct_path *path;
  struct sct_detail detail;
};
typedef SCT_ARRAY(struct row) rows;

struct table {
  struct sct_document *document;
  const struct sct_profile *profile;
  double length;
  double capacity; /* the seconds that a share refers to, summed over ranks */
  bool grouped;    /* the ranks do different things, so one that lacks a function is not idle */
  bool timers;     /* some row is in a timer of the program's */
  bool unsampled;  /* a row shows the CPU time that the samples missed */
};

static int order_rows(const void *left, const void *right) {
  const struct row *a = left, *b = right;
  int order = SCT_ORDER(b->detail.time.all.sum, a->detail.time.all.sum);
  if (!order) order = SCT_ORDER(a->path, b->path);
  return order ? order : sct_order_details(&a->detail, &b->detail);
}

static rows rows_of(struct table *table, enum sct_detail_kind kind) {
  const struct sct_profile *profile = table->profile;
  int program = sct_profile_program(profile);
  rows all = {0};
  double total = 0;
  SCT_EACH (path, profile->paths) {
    sct_details details = sct_details_of_kind(&path->details, kind, true);
    SCT_EACH (detail, details) {
      total += detail->time.all.sum;
      if (!detail->rest && path->time.count && detail->time.all.max >= LEAST_SHARE * table->length)
        *SCT_PUSH(all) = (struct row){path, *detail};
    }
    free(details.at);
  }
  SCT_SORT(all, order_rows);
  if (all.count > MOST_ROWS) all.count = MOST_ROWS;
  table->timers = false;
  SCT_EACH (row, all) table->timers |= row->path - profile->paths.at != program;
  SCT_EACH (row, all) table->unsampled |= sct_is_unsampled_time(&row->detail);
  table->capacity = table->length * profile->run.ranks;
  /* Samples count CPU time, which is summed over threads, and is less than the run's on a crowded
   * node. */
  double cpu_time = sct_rank_metric(&profile->per_rank, SCT_CPU_TIME).sum;
  if (kind == SCT_FUNCTION)
    table->capacity = fmax(total, cpu_time > 0 ? cpu_time : table->capacity);
  return all;
}

static void print_row(const struct table *table, const struct row *row) {
  struct sct_document *document = table->document;
  const struct sct_detail *detail = &row->detail;
  const struct sct_spread *time = &detail->time.all;
  bool several = table->profile->run.ranks > 1;
  int ranks =
      table->grouped || time->count > row->path->time.count ? time->count : row->path->time.count;
  char *label = sct_detail_label(detail, true);
  sct_document_cells(document, label, detail->operation ? detail->operation : "",
                     table->timers && !sct_is_unsampled_time(detail) ? row->path->name : "",
                     sct_percent(time->sum / table->capacity).text, sct_duration(time->max).text,
                     several ? sct_duration(time->sum / ranks).text : "",
                     detail->kind == SCT_FUNCTION
                         ? ""
                         : sct_grouped(ceil((double)detail->calls / time->count)).text,
                     NULL);
  free(label);
  if (several)
    sct_document_cell(document, "rank %d", time->max_rank);
  else
    sct_document_cells(document, "", NULL);
  if (detail->usage.cpus > time->count) {
    struct sct_efficiency efficiency = sct_efficiency_of_region(detail);
    sct_document_cells(document, sct_percent(efficiency.of[SCT_OPENMP_PARALLEL]).text,
                       sct_percent(efficiency.of[SCT_OPENMP_LOAD_BALANCE]).text, NULL);
  }
  sct_document_end_row(document);
}

static bool print_table(struct table *table, enum sct_detail_kind kind) {
  static const char *const headings[] = {[SCT_FUNCTION] = "Function (sampled)",
                                         [SCT_CALL_SITE] = "Called from",
                                         [SCT_OPENMP_REGION] = "OpenMP region",
                                         [SCT_KERNEL] = "GPU kernel"};
  rows all = rows_of(table, kind);
  sct_document_begin_table(table->document, "lllrrrrlrr");
  sct_document_cells(table->document, headings[kind], "Operation", "Timer", "Share",
                     table->profile->run.ranks > 1 ? "Max" : "Total", "Mean",
                     kind == SCT_KERNEL ? "Launches" : "Calls", "Slowest", "Efficiency", "Balance",
                     NULL);
  SCT_EACH (row, all) print_row(table, row);
  sct_document_end_table(table->document);
  free(all.at);
  return all.count > 0;
}

void sct_summarise_details(struct sct_document *document, const struct sct_profile *profile,
                           const sct_groups *groups) {
  struct table table = {document, profile, sct_run_length(profile), .grouped = groups->count > 1};
  bool sampled = print_table(&table, SCT_FUNCTION);
  for (int kind = SCT_FUNCTION + 1; kind < SCT_DETAIL_KINDS; kind++) print_table(&table, kind);
  char *hint = sct_names_hint(profile), *text = sct_copy("");
  if (sampled)
    sct_append(&text, "A function's time is CPU time without its callees, summed over threads; its "
                      "Share is of all CPU time, and its line is the hottest. ");
  if (table.unsampled)
    sct_append(&text, SCT_NOT_SAMPLED " is CPU time that no sample saw, as on threads that libsct "
                                      "cannot reach; it may belong to any function and timer. ");
  if (hint) sct_append(&text, "%s", hint);
  if (*text) sct_document_styled(document, SCT_DIM, text);
  free(text);
  free(hint);
}
