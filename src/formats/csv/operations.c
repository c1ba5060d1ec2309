/* What lies under the timers: a line per operation and rank, or per operation when reduced, and a
 * line per function, call site, region and kernel. */
#include "base/csv.h"
#include "formats/table.h"

#include <math.h>

struct sheet {
  FILE *out;
  const struct sct_profile *profile;
  bool reduced;
};

struct line {
  int path;
  const char *kind, *name, *runtime;
  double calls, bytes;
  const struct sct_rank_time *of_rank; /* either this, */
  const struct sct_spread *over_ranks; /* or this */
  const char *function;
  struct sct_code code;
};

static void write_numbers(FILE *out, bool known, const double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++)
    sct_csv_next_numbers(out, known ? &numbers[i] : &(double){NAN}, 1);
}

static void write_line(const struct sheet *sheet, struct line line) {
  const struct sct_profile *profile = sheet->profile;
  FILE *out = sheet->out;
  char *path = sct_path_text(profile, line.path, " > ");
  sct_csv_text(out, profile->contexts.at[profile->paths.at[line.path].context].name);
  const char *texts[] = {path, line.kind, line.name, line.runtime};
  for (size_t i = 0; i < SCT_LENGTH(texts); i++) sct_csv_next_text(out, texts[i]);
  free(path);
  write_numbers(out, true, (double[]){line.calls, line.bytes}, 2);
  struct sct_rank_time own = line.of_rank ? *line.of_rank : (struct sct_rank_time){0};
  if (!sheet->reduced) write_numbers(out, line.of_rank, (double[]){own.rank, own.time}, 2);
  struct sct_spread time = line.over_ranks ? *line.over_ranks : (struct sct_spread){.count = 1};
  const double spread[] = {time.count, time.min,      sct_spread_mean(&time), time.max,
                           time.sum,   time.min_rank, time.max_rank};
  write_numbers(out, line.over_ranks, spread, SCT_LENGTH(spread));
  sct_csv_next_text(out, line.function);
  sct_csv_next_text(out, line.code.object);
  sct_csv_next_text(out, line.code.file);
  write_numbers(out, line.code.line, &(double){line.code.line}, 1);
  putc('\n', out);
}

/* A rank has a row for each size of message, and those of one operation follow each other. */
static void write_rank(const struct sct_process *process, void *sheet) {
  const struct sct_operation_row *rows = process->operations.at;
  for (size_t first = 0, end = 0; first < process->operations.count; first = end) {
    struct sct_rank_time own = {.rank = process->rank};
    struct line line = {rows[first].path, "operation", rows[first].name, rows[first].runtime,
                        .of_rank = &own};
    for (; end < process->operations.count && rows[end].path == line.path &&
           rows[end].name == line.name;
         end++) {
      line.calls += (double)rows[end].bin.calls;
      line.bytes += rows[end].bin.bytes;
      own.time += rows[end].bin.time;
    }
    write_line(sheet, line);
  }
}

static void write_details(const struct sheet *sheet, int path, enum sct_detail_kind kind) {
  static const char *const kinds[] = {[SCT_FUNCTION] = "sampled_function",
                                      [SCT_CALL_SITE] = "site",
                                      [SCT_OPENMP_REGION] = "region",
                                      [SCT_KERNEL] = "kernel"};
  sct_details details =
      sct_details_of_kind(&sheet->profile->paths.at[path].details, kind, SCT_BY_LINE);
  SCT_EACH (detail, details) {
    char *label = sct_detail_label(detail, false);
    write_line(sheet,
               (struct line){path, kinds[kind], detail->operation ? detail->operation : label,
                             .calls = (double)detail->calls,
                             .bytes = kind == SCT_CALL_SITE ? detail->bytes : NAN,
                             .over_ranks = &detail->time.all, .function = label,
                             .code = detail->code});
    free(label);
  }
  free(details.at);
}

static void write_sums(const struct sheet *sheet, int path) {
  if (sheet->reduced)
    SCT_EACH (operation, sheet->profile->paths.at[path].operations)
      write_line(sheet, (struct line){path, "operation", operation->name, operation->runtime,
                                      (double)operation->calls, operation->bytes,
                                      .over_ranks = &operation->time});
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++)
    if (kind != SCT_LIBRARY) write_details(sheet, path, kind);
}

bool sct_write_operations_csv(const struct sct_view *view, FILE *out) {
  struct sheet sheet = {out, view->profile,
                        view->profile->choices.rank == SCT_REDUCED || !view->each_process};
  fprintf(out,
          "context,path,kind,name,runtime,calls,bytes,%sranks,min,mean,max,sum,min_rank,max_rank,"
          "function,object,file,line\n",
          sheet.reduced ? "" : "rank,time,");
  bool good = sheet.reduced || sct_each_process(view, SCT_ALL_CONTEXTS, write_rank, &sheet);
  int *order = sct_path_order(view->profile, SCT_BY_CREATION);
  for (size_t i = 0; i < view->profile->paths.count; i++) write_sums(&sheet, order[i]);
  free(order);
  return good;
}
