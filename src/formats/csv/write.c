/* One line per row of each rank, or per timer of a reduced profile. */
#include "base/csv.h"

#include "analysis/efficiency/derived.h"
#include "analysis/efficiency/efficiency.h"
#include "formats/table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct sheet {
  FILE *out;
  const struct sct_profile *profile;
  struct sct_names columns;
  size_t first_derived, end_derived;
  bool efficiencies;
  sct_metric_list metrics;
};

/* A counter may be called "time", and readers want each heading once. */
static void add_column(struct sheet *sheet, const char *heading) {
  char *unique = sct_copy(heading);
  for (int n = 2; sct_names_find(&sheet->columns, unique) >= 0; n++) {
    free(unique);
    unique = sct_format("%s_%d", heading, n);
  }
  sct_names_add(&sheet->columns, unique);
  free(unique);
}

static void add_columns(struct sheet *sheet, const char *const *headings) {
  for (; *headings; headings++) add_column(sheet, *headings);
}

static void write_headings(struct sheet *sheet, bool reduced) {
  const struct sct_profile *profile = sheet->profile;
  add_columns(sheet, (const char *[]){"context", "path", "name", "calls", "running", NULL});
  add_columns(sheet, reduced
                         ? (const char *[]){"ranks", "min", "mean", "max", "sum", "self",
                                            "min_rank", "max_rank", NULL}
                         : (const char *[]){"rank", "thread", "phase", "time", "min", "max", NULL});
  sheet->first_derived = sheet->columns.texts.count;
  SCT_EACH (path, profile->paths) {
    struct sct_derived metrics[SCT_MOST_DERIVED];
    size_t count = sct_derive(profile, &path->values, path->time.max, path->thread_time, metrics);
    for (size_t i = 0; i < count; i++) sct_names_add(&sheet->columns, metrics[i].key);
    sheet->efficiencies |= path->pop_inputs.cpus > 0;
  }
  sheet->end_derived = sheet->columns.texts.count;
  for (int i = 0; sheet->efficiencies && i < SCT_FACTORS; i++)
    add_column(sheet, sct_factor_names[i].column);
  sheet->metrics = sct_shown_metrics(profile);
  SCT_EACH (metric, sheet->metrics) add_column(sheet, sct_metric_of(profile, *metric)->name);
  if (sheet->efficiencies)
    add_columns(sheet, reduced ? (const char *[]){"useful_sum", "useful_max", NULL}
                               : (const char *[]){"useful", NULL});
  SCT_EACH (heading, sheet->columns.texts) {
    if (heading != sheet->columns.texts.at) putc(',', sheet->out);
    sct_csv_text(sheet->out, *heading);
  }
  putc('\n', sheet->out);
}

static void write_number(const struct sheet *sheet, double number) {
  sct_csv_next_numbers(sheet->out, &number, 1);
}

static void begin_line(const struct sheet *sheet, int index, uint64_t calls, bool running) {
  const struct sct_path *path = &sheet->profile->paths.at[index];
  char *text = sct_path_text(sheet->profile, index, " > ");
  sct_csv_text(sheet->out, sheet->profile->contexts.at[path->context].name);
  sct_csv_next_text(sheet->out, text);
  sct_csv_next_text(sheet->out, path->name);
  fprintf(sheet->out, ",%" PRIu64 ",%s", calls, running ? "TRUE" : "FALSE");
  free(text);
}

static void write_metrics(const struct sheet *sheet, int path, const sct_values *values,
                          double elapsed, double thread_time) {
  struct sct_derived metrics[SCT_MOST_DERIVED];
  size_t count = sct_derive(sheet->profile, values, elapsed, thread_time, metrics);
  for (size_t column = sheet->first_derived; column < sheet->end_derived; column++) {
    size_t i = 0;
    while (i < count && strcmp(metrics[i].key, sheet->columns.texts.at[column]) != 0) i++;
    write_number(sheet, i < count ? metrics[i].value : NAN);
  }
  if (sheet->efficiencies) {
    struct sct_efficiency efficiency = sct_efficiency_of(sheet->profile, path);
    sct_csv_next_numbers(sheet->out, efficiency.of, SCT_FACTORS);
  }
  SCT_EACH (metric, sheet->metrics) write_number(sheet, sct_amount_or(values, *metric, NAN));
}

static void write_rows(const struct sct_process *process, void *data) {
  const struct sheet *sheet = data;
  SCT_EACH (row, process->rows) {
    bool serial = row->thread == SCT_SERIAL_PHASE;
    begin_line(sheet, row->path, row->calls, row->running);
    fprintf(sheet->out, ",%d,%d,%s", process->rank, serial ? 0 : row->thread,
            serial ? "serial" : "parallel");
    write_number(sheet, row->time);
    write_number(sheet, row->min);
    write_number(sheet, row->max);
    write_metrics(sheet, row->path, &row->values, row->time, row->time);
    if (sheet->efficiencies) write_number(sheet, process->observed ? sct_row_useful(row) : NAN);
    putc('\n', sheet->out);
  }
}

static void write_timers(const struct sheet *sheet) {
  int *order = sct_path_order(sheet->profile, SCT_BY_CREATION);
  for (size_t i = 0; i < sheet->profile->paths.count; i++) {
    const struct sct_path *path = &sheet->profile->paths.at[order[i]];
    const struct sct_spread *time = &path->time;
    if (!time->count) continue;
    const double values[] = {time->count, time->min,  sct_spread_mean(time), time->max,
                             time->sum,   path->self, time->min_rank,        time->max_rank};
    begin_line(sheet, order[i], path->calls, path->running);
    sct_csv_next_numbers(sheet->out, values, SCT_LENGTH(values));
    write_metrics(sheet, order[i], &path->values, time->max, path->thread_time);
    if (sheet->efficiencies) {
      write_number(sheet, path->pop_inputs.cpus ? path->pop_inputs.useful_sum : NAN);
      write_number(sheet, path->pop_inputs.cpus ? path->pop_inputs.useful_max : NAN);
    }
    putc('\n', sheet->out);
  }
  free(order);
}

bool sct_write_csv(const struct sct_view *view, FILE *out) {
  struct sheet sheet = {.out = out, .profile = view->profile};
  bool reduced = view->profile->choices.rank == SCT_REDUCED || !view->each_process;
  write_headings(&sheet, reduced);
  if (reduced) write_timers(&sheet);
  bool good = reduced || sct_each_process(view, SCT_ALL_CONTEXTS, write_rows, &sheet);
  sct_names_free(&sheet.columns);
  free(sheet.metrics.at);
  return good;
}
