/* SCT 1.0's text report: the heading lines, and a table for each context. */
#include "base/text.h"
#include "formats/classic/classic.h"
#include "formats/table.h"

#include <inttypes.h>

static void print_label(FILE *out, const char *label) { fprintf(out, "%-13s = ", label); }

static void print_text(FILE *out, const char *label, const char *text) {
  print_label(out, label);
  sct_text_print(out, text, 0);
  putc('\n', out);
}

static void print_choice(FILE *out, const char *label, int choice) {
  print_label(out, label);
  if (choice >= 0)
    fprintf(out, "%d\n", choice);
  else
    fputs(choice == SCT_REDUCED ? "SCT_REDUCE_ALL\n" : "SCT_SELECT_ALL\n", out);
}

static void print_title(const struct sct_profile *profile, FILE *out) {
  static const char *const modes[] = {"serial", "OpenMP", "MPI", "MPI-OpenMP"};
  static const char *const mergings[] = {[SCT_MERGED] = "SCT_SP_MERGE_SIMPLE",
                                         [SCT_SERIAL_ONLY] = "SCT_SP_SERIAL_ONLY",
                                         [SCT_PARALLEL_ONLY] = "SCT_SP_PARALLEL_ONLY",
                                         [SCT_APART] = "SCT_SP_SELECT_ALL"};
  const struct sct_run *run = &profile->run;
  const char *timer = profile->choices.timer;
  fputs(timer ? "\n --> sct_report for timer \"" : "\n --> sct_report for all timers:\n", out);
  if (timer) sct_text_print(out, timer, 0);
  if (timer) fputs("\":\n", out);
  print_text(out, "program_mode", modes[2 * run->mpi + run->openmp]);
  print_text(out, "program start",
             run->started > 0 ? sct_local_time(run->started).text : "unknown");
  if (run->mpi) print_choice(out, "proc_choice", profile->choices.rank);
  if (run->threaded) print_choice(out, "thread_choice", profile->choices.thread);
  if (run->threaded) print_text(out, "sp_merging", mergings[profile->choices.merging]);
  SCT_EACH (note, profile->notes)
    if (!note->ranks) print_text(out, "note", note->text);
}

static void print_statistics(const struct sct_classic *table, int ranks) {
  const struct sct_run *run = &table->profile->run;
  FILE *out = table->out;
  int threads = table->merging == SCT_SERIAL_ONLY ? 1 : run->threads;
  print_label(out, "statistics");
  if (table->reduces_ranks && table->reduces_threads)
    fprintf(out, "hybrid(%d x %d)-statistics", ranks, threads);
  else if (table->reduces_ranks && run->threaded)
    fprintf(out, "process(%d)-statistics for each thread(%d)", ranks,
            threads + (table->merging == SCT_APART));
  else if (table->reduces_ranks)
    fputs("process-statistics", out);
  else if (table->reduces_threads)
    fprintf(out, "thread(%d)-statistics", threads);
  else if (table->values == SCT_CALL_STATISTICS)
    fputs("call-statistics", out);
  else if (run->mpi && run->threaded)
    fprintf(out, "none(%d x %d)", ranks, threads);
  else if (run->mpi || run->threaded)
    fprintf(out, "none(%d)", run->mpi ? ranks : threads);
  else
    fputs("none", out);
  if (table->reduces_threads && table->shows_rank) fprintf(out, " for each process(%d)", ranks);
  putc('\n', out);
}

/* Neighbouring ranks on one host. */
struct host_run {
  const struct sct_classic *table;
  const char *host;
  int first, last;
};

static void print_host_run(const struct host_run *run) {
  if (!run->host) return;
  char label[40];
  if (run->first == run->last)
    snprintf(label, sizeof label, "host(%d)", run->first);
  else
    snprintf(label, sizeof label, "host(%d:%d)", run->first, run->last);
  print_text(run->table->out, label, run->host);
}

static void note_host(const struct sct_process *process, void *data) {
  struct host_run *run = data;
  int rank = sct_process_rank_in(process, run->table->context);
  if (!sct_classic_wants_rank(run->table, rank)) return;
  if (process->host != run->host || rank != run->last + 1) {
    print_host_run(run);
    run->host = process->host;
    run->first = rank;
  }
  run->last = rank;
}

struct listing {
  const struct sct_classic *table;
  bool any;
};

static void list_rank(const struct sct_process *process, void *data) {
  struct listing *listing = data;
  struct sct_classic table = *listing->table;
  int rank = sct_process_rank_in(process, table.context);
  if (!sct_classic_wants_rank(&table, rank)) return;
  listing->any = true;
  sct_totals totals = sct_fold(table.profile, process,
                               (struct sct_fold){SCT_BY_TIMER, table.merging, table.context});
  uint64_t most = 0;
  SCT_EACH (total, totals)
    if (total->sum.calls > most) most = total->sum.calls;
  int digits = snprintf(NULL, 0, "%" PRIu64, most);
  if (digits > table.calls_width) table.calls_width = digits;
  sct_classic_heading(&table);
  if (table.nested) sct_classic_trees(&table, process, &totals);
  for (size_t i = 0; i < totals.count && !table.nested; i++) {
    struct sct_row *total = &totals.at[i].sum;
    sct_classic_total(
        &table, (struct sct_classic_key){process->timers.at[total->timer], 0, rank, total->thread},
        total);
  }
  sct_totals_free(&totals);
}

static bool list_ranks(const struct sct_classic *table, const struct sct_view *view) {
  struct host_run run = {.table = table};
  if (table->shows_rank && !sct_each_process(view, table->context, note_host, &run)) return false;
  print_host_run(&run);
  struct listing listing = {.table = table};
  if (!sct_each_process(view, table->context, list_rank, &listing)) return false;
  if (!listing.any) sct_classic_heading(table);
  return true;
}

static bool print_context(const struct sct_classic *table, const struct sct_view *view) {
  const struct sct_run *run = &table->profile->run;
  const struct sct_context *context = &table->profile->contexts.at[table->context];
  if (run->mpi) print_choice(table->out, "nprocs", context->size);
  if (run->threaded) print_choice(table->out, "nthreads", run->threads);
  print_text(table->out, "context", context->name);
  print_statistics(table, table->reduces_ranks ? context->ranks : context->size);
  if (table->values != SCT_REDUCTION) return list_ranks(table, view);
  sct_classic_heading(table);
  if (!table->reduces_ranks) return sct_classic_reduce_threads(table, view);
  sct_classic_reduce_ranks(table);
  return true;
}

bool sct_write_classic(const struct sct_view *view, FILE *out) {
  struct sct_classic table = sct_classic_table_for(view->profile, out);
  int *order = sct_context_order(view->profile);
  bool good = true;
  print_title(view->profile, out);
  for (size_t i = 0; good && i < view->profile->contexts.count; i++) {
    table.context = order[i];
    good = print_context(&table, view);
  }
  free(order);
  return good;
}
