#include "base/csv.h"
#include "formats/scaling/scaling.h"

static const char *const scalability_columns[SCT_SCALABILITIES] = {
    [SCT_SPEEDUP] = "speedup",         [SCT_GLOBAL] = "global", [SCT_COMPUTATION] = "computation",
    [SCT_INSTRUCTION] = "instruction", [SCT_IPC] = "ipc",       [SCT_FREQUENCY] = "frequency"};

static void write_progress(FILE *out, const char *unit, struct sct_rates rates) {
  const double numbers[] = {rates.overall, rates.after_first,
                            sct_years_per_day(unit, rates.overall),
                            sct_years_per_day(unit, rates.after_first)};
  sct_csv_next_text(out, unit);
  sct_csv_next_numbers(out, numbers, SCT_LENGTH(numbers));
}

static void write_columns(FILE *out, const sct_scaling_rows *rows) {
  SCT_EACH (row, *rows) sct_csv_next_text(out, row->column);
}

void sct_write_scaling_csv(const struct sct_scaling *scaling, FILE *out) {
  fputs("cpus,ranks,threads,time", out);
  for (int i = 0; i < SCT_SCALABILITIES; i++) fprintf(out, ",%s", scalability_columns[i]);
  for (int i = 0; i < SCT_FACTORS; i++) fprintf(out, ",%s", sct_factor_names[i].column);
  fputs(",scaling,timer,file", out);
  if (scaling->unit)
    fputs(
        ",progress_unit,per_second,per_second_after_first,years_per_day,years_per_day_after_first",
        out);
  write_columns(out, &scaling->metrics);
  write_columns(out, &scaling->operations);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) write_columns(out, &scaling->code[kind]);
  fputc('\n', out);
  SCT_EACH (run, scaling->runs) {
    fprintf(out, "%d,%d,%d", run->cpus, run->profile->run.ranks, run->profile->run.threads);
    sct_csv_next_numbers(out, &run->time, 1);
    sct_csv_next_numbers(out, run->of, SCT_SCALABILITIES);
    sct_csv_next_numbers(out, run->efficiency.of, SCT_FACTORS);
    sct_csv_next_text(out, scaling->weak ? "weak" : "strong");
    sct_csv_next_text(out, scaling->timer);
    sct_csv_next_text(out, run->file);
    if (scaling->unit) write_progress(out, scaling->unit, run->rates);
    SCT_EACH (row, scaling->metrics)
      sct_csv_next_numbers(out, &row->values[run - scaling->runs.at], 1);
    SCT_EACH (row, scaling->operations)
      sct_csv_next_numbers(out, &row->values[run - scaling->runs.at], 1);
    for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++)
      SCT_EACH (row, scaling->code[kind])
        sct_csv_next_numbers(out, &row->values[run - scaling->runs.at], 1);
    fputc('\n', out);
  }
}
