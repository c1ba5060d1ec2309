/* The CSV of sct scaling. Its columns are published, so it picks tables and columns by name. */
#include "analysis/efficiency/throughput.h"
#include "base/csv.h"
#include "formats/comparisons.h"
#include "profile/select.h"

#include <string.h>

static const char *const scalability_columns[SCT_SCALABILITIES] = {
    [SCT_SPEEDUP] = "speedup",         [SCT_GLOBAL] = "global", [SCT_COMPUTATION] = "computation",
    [SCT_INSTRUCTION] = "instruction", [SCT_IPC] = "ipc",       [SCT_FREQUENCY] = "frequency"};

struct column {
  char *heading;
  double *values; /* in the order of the study's runs */
  double order;   /* the largest comes first, and then they go by heading */
};

struct sheet {
  const struct sct_scaling *scaling;
  SCT_ARRAY(struct column) columns;
  struct sct_names headings; /* numbered as the columns were when they were added */
};

/* Adds a series to the column of that heading, which is freed. */
static struct column *add(struct sheet *sheet, const struct sct_series *series, char *heading) {
  const struct sct_scaling *scaling = sheet->scaling;
  size_t number = (size_t)sct_names_add(&sheet->headings, heading);
  bool is_new = number == sheet->columns.count;
  free(heading);
  if (is_new)
    *SCT_PUSH(sheet->columns) = (struct column){
        sheet->headings.texts.at[number], .values = sct_alloc(scaling->runs.count, sizeof(double))};
  double *sum = sheet->columns.at[number].values;
  SCT_EACH (run, scaling->runs) {
    double value = series->points[run->joined].value;
    *sum = is_new                                                             ? value
           : series->column->flags & SCT_TAKES_LARGEST || isnan(*sum + value) ? fmax(*sum, value)
                                                                              : *sum + value;
    sum++;
  }
  return &sheet->columns.at[number];
}

static int order_columns(const void *left, const void *right) {
  const struct column *a = left, *b = right;
  return a->order != b->order ? SCT_ORDER(b->order, a->order) : strcmp(a->heading, b->heading);
}

static void sort_from(struct sheet *sheet, size_t first) {
  if (sheet->columns.count > first)
    qsort(sheet->columns.at + first, sheet->columns.count - first, sizeof *sheet->columns.at,
          order_columns);
}

/* A timer's metrics include its children's, so of a whole run only the outermost timers count:
 * SCT_PROGRAM_TIMER if it has that metric, and else those at the top. */
static void add_metrics(struct sheet *sheet) {
  const struct sct_join *join = &sheet->scaling->join;
  int studied = sheet->scaling->timer;
  const struct sct_series *program = NULL;
  SCT_EACH (series, join->series)
    if (sct_series_is(join, series, "metrics", NULL) && sct_series_is_of_program(join, series))
      program = series;
  SCT_EACH (series, join->series) {
    if (sct_series_is(join, series, "resources", NULL) && studied < 0)
      add(sheet, series, sct_format("rank:%s:%s", series->row->key, series->column->key));
    if (!sct_series_is(join, series, "metrics", NULL)) continue;
    const struct sct_series *of_program =
        program ? sct_series_beside(join, program, series->column->key) : NULL;
    if (studied >= 0 ? series->timer == studied
        : of_program ? series == of_program
                     : join->match.timers.paths.at[series->timer].parent < 0)
      add(sheet, series, sct_copy(series->column->key));
  }
  sort_from(sheet, 0);
}

/* Operations are summed over the timers. The longest in the last run come first. */
static void add_times(struct sheet *sheet, const char *table, const char *kind, bool by_timer) {
  const struct sct_join *join = &sheet->scaling->join;
  size_t first = sheet->columns.count;
  SCT_EACH (series, join->series) {
    if (!sct_series_is(join, series, table, "published") ||
        !sct_is_studied(sheet->scaling, series->timer))
      continue;
    const char *operation = series->row->parent;
    char *timer = sct_path_label(&join->match.timers, series->timer, SCT_MAX_DEPTH + 1);
    struct column *column =
        add(sheet, series,
            sct_format("%s:%s%s%s%s%s", kind, by_timer ? timer : "", by_timer ? ":" : "",
                       operation ? operation : "", operation ? " from " : "", series->row->key));
    column->order = fmax(0, column->values[sheet->scaling->runs.count - 1]);
    free(timer);
  }
  sort_from(sheet, first);
}

static void write_progress(FILE *out, const struct sct_profile *profile, const char *unit) {
  const struct sct_throughput *own = sct_throughput_in(profile, unit);
  struct sct_rates rates = own ? sct_rates_of(own) : (struct sct_rates){NAN, NAN};
  const double numbers[] = {rates.overall, rates.after_first,
                            sct_years_per_day(unit, rates.overall),
                            sct_years_per_day(unit, rates.after_first)};
  sct_csv_next_text(out, unit);
  sct_csv_next_numbers(out, numbers, SCT_LENGTH(numbers));
}

void sct_write_scaling_csv(const struct sct_scaling *scaling, FILE *out) {
  struct sheet sheet = {.scaling = scaling};
  add_metrics(&sheet);
  add_times(&sheet, "operations", "operation", false);
  add_times(&sheet, "functions", "function", true);
  add_times(&sheet, "sites", "site", true);
  add_times(&sheet, "regions", "region", true);
  add_times(&sheet, "kernels", "kernel", true);
  const char *unit = NULL; /* of progress: the first that any run has */
  SCT_EACH (run, scaling->runs)
    if (!unit && run->profile->throughputs.count) unit = run->profile->throughputs.at->unit;

  fputs("cpus,ranks,threads,time", out);
  for (int i = 0; i < SCT_SCALABILITIES; i++) fprintf(out, ",%s", scalability_columns[i]);
  for (int i = 0; i < SCT_FACTORS; i++) fprintf(out, ",%s", sct_factor_names[i].column);
  fputs(",scaling,timer,file", out);
  if (unit)
    fputs(
        ",progress_unit,per_second,per_second_after_first,years_per_day,years_per_day_after_first",
        out);
  SCT_EACH (column, sheet.columns) sct_csv_next_text(out, column->heading);
  fputc('\n', out);
  SCT_EACH (run, scaling->runs) {
    fprintf(out, "%d,%d,%d", run->cpus, run->profile->run.ranks, run->profile->run.threads);
    sct_csv_next_numbers(out, &run->time, 1);
    sct_csv_next_numbers(out, run->of, SCT_SCALABILITIES);
    sct_csv_next_numbers(out, run->efficiency.of, SCT_FACTORS);
    sct_csv_next_text(out, scaling->weak ? "weak" : "strong");
    sct_csv_next_text(out, scaling->name);
    sct_csv_next_text(out, run->file);
    if (unit) write_progress(out, run->profile, unit);
    SCT_EACH (column, sheet.columns)
      sct_csv_next_numbers(out, &column->values[run - scaling->runs.at], 1);
    fputc('\n', out);
  }
  SCT_EACH (column, sheet.columns) free(column->values);
  free(sheet.columns.at);
  sct_names_free(&sheet.headings);
}
