/* What lies under the timers: a line per operation and rank, or per operation when reduced. */
#include "base/csv.h"
#include "base/json.h"
#include "formats/writers.h"

#include <math.h>

struct sheet {
  FILE *out;
  const struct sct_profile *profile;
};

struct line {
  int path;
  const char *kind, *name, *runtime;
};

static void write_line(const struct sheet *sheet, struct line line, const double *numbers,
                       size_t count) {
  const struct sct_profile *profile = sheet->profile;
  char *path = sct_path_text(profile, line.path, " > ");
  const char *texts[] = {profile->contexts.at[profile->paths.at[line.path].context].name, path,
                         line.kind, line.name, line.runtime};
  for (size_t i = 0; i < SCT_LENGTH(texts); i++) {
    if (i) putc(',', sheet->out);
    sct_csv_text(sheet->out, texts[i] ? texts[i] : "");
  }
  for (size_t i = 0; i < count; i++) {
    putc(',', sheet->out);
    if (isfinite(numbers[i])) sct_print_exact(sheet->out, numbers[i]);
  }
  putc('\n', sheet->out);
  free(path);
}

/* A rank has a row for each size of message, and those of one operation follow each other. */
static void write_rank(const struct sct_process *process, void *sheet) {
  const struct sct_operation_row *rows = process->operations.at;
  for (size_t first = 0, end = 0; first < process->operations.count; first = end) {
    struct line line = {rows[first].path, "operation", rows[first].name, rows[first].runtime};
    struct sct_bin sum = {0};
    for (; end < process->operations.count && rows[end].path == line.path &&
           rows[end].name == line.name;
         end++) {
      sum.calls += rows[end].bin.calls;
      sum.bytes += rows[end].bin.bytes;
      sum.time += rows[end].bin.time;
    }
    const double numbers[] = {(double)sum.calls, sum.bytes, process->rank, sum.time};
    write_line(sheet, line, numbers, SCT_LENGTH(numbers));
  }
}

static void write_sums(const struct sheet *sheet) {
  int *order = sct_path_order(sheet->profile, SCT_BY_CREATION);
  for (size_t i = 0; i < sheet->profile->paths.count; i++)
    SCT_EACH (operation, sheet->profile->paths.at[order[i]].operations) {
      const struct sct_spread *time = &operation->time;
      const double numbers[] = {(double)operation->calls,
                                operation->bytes,
                                time->count,
                                time->min,
                                sct_spread_mean(time),
                                time->max,
                                time->sum,
                                time->min_rank,
                                time->max_rank};
      write_line(sheet, (struct line){order[i], "operation", operation->name, operation->runtime},
                 numbers, SCT_LENGTH(numbers));
    }
  free(order);
}

bool sct_write_operations_csv(const struct sct_view *view, FILE *out, const char *name) {
  (void)name;
  struct sheet sheet = {out, view->profile};
  bool reduced = view->profile->choices.rank == SCT_REDUCED || !view->each_process;
  fprintf(out, "context,path,kind,name,runtime,calls,bytes,%s\n",
          reduced ? "ranks,min,mean,max,sum,min_rank,max_rank" : "rank,time");
  if (reduced) write_sums(&sheet);
  return reduced || sct_each_process(view, SCT_ALL_CONTEXTS, write_rank, &sheet);
}
