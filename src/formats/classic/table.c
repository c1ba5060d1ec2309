/* The columns of the classic table. */
#include "formats/classic/classic.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>

enum { NAME_MARGIN = 10, ID_WIDTH = 9, VALUE_WIDTH = 10, LBE_WIDTH = 9, CALLS_WIDTH = 6 };
static const char rate_mark[] = " (rate)";

static bool shows_rates(const struct sct_classic *table) {
  return table->profile->choices.events == SCT_EVENT_RATES;
}

static bool shows_counter(const struct sct_classic *table, int metric) {
  int origin = sct_metric_of(table->profile, metric)->origin;
  return origin == SCT_FROM_PROGRAM ||
         (origin == SCT_FROM_EVENT && table->profile->choices.events != SCT_NO_EVENTS);
}

static int larger(int a, int b) { return a > b ? a : b; }

static int name_width(const struct sct_classic *table) {
  const struct sct_profile *profile = table->profile;
  int width = profile->run.longest_name + NAME_MARGIN;
  SCT_EACH (path, profile->paths)
    if (table->nested && path->depth + 2 > NAME_MARGIN)
      width = larger(width, path->depth + 2 + sct_text_width(path->name));
  int marks = 3 + (shows_rates(table) ? (int)sizeof rate_mark - 1 : 0);
  for (int i = 0; i < sct_metric_count(&profile->metrics); i++)
    if (shows_counter(table, i))
      width = larger(width, marks + sct_text_width(sct_metric_of(profile, i)->name));
  return width;
}

struct sct_classic sct_classic_table_for(const struct sct_profile *profile, FILE *out) {
  const struct sct_choices *choices = &profile->choices;
  bool threaded = profile->run.threaded;
  struct sct_classic table = {.out = out,
                              .profile = profile,
                              .merging = sct_chosen_phases(profile),
                              .reduces_ranks = choices->rank == SCT_REDUCED,
                              .reduces_threads = threaded && choices->thread == SCT_REDUCED,
                              .calls_width = CALLS_WIDTH};
  bool reduces = table.reduces_ranks || table.reduces_threads;
  table.shows_rank = profile->run.mpi && !table.reduces_ranks;
  table.shows_thread = threaded && !table.reduces_threads;
  table.shows_phase = table.reduces_threads && table.merging == SCT_APART;
  table.nested = choices->nested && !reduces && table.merging != SCT_MERGED;
  table.values = reduces ? SCT_REDUCTION : choices->callstats ? SCT_CALL_STATISTICS : SCT_SUMS;
  table.name_width = name_width(&table);
  return table;
}

bool sct_classic_wants_thread(const struct sct_classic *table, int thread) {
  int chosen = table->profile->choices.thread;
  return thread < 0 || chosen < 0 || thread == chosen;
}

bool sct_classic_wants_rank(const struct sct_classic *table, int rank) {
  return table->profile->choices.rank < 0 || rank == table->profile->choices.rank;
}

static int id_columns(const struct sct_classic *table) {
  return table->shows_rank + table->shows_thread + table->shows_phase;
}

void sct_classic_rule(const struct sct_classic *table) {
  int width = 1 + table->name_width + 2 + VALUE_WIDTH + 1;
  if (id_columns(table)) width += id_columns(table) * ID_WIDTH + 2;
  if (table->values == SCT_CALL_STATISTICS) width += 3 * VALUE_WIDTH + table->calls_width + 2;
  if (table->values == SCT_REDUCTION) width += 3 * VALUE_WIDTH + LBE_WIDTH;
  while (width--) putc('-', table->out);
  putc('\n', table->out);
}

static void print_ids(const struct sct_classic *table, const char *rank, const char *thread) {
  fputs(" |", table->out);
  if (table->shows_rank) fprintf(table->out, "%*s", ID_WIDTH, rank);
  if (table->shows_thread || table->shows_phase) fprintf(table->out, "%*s", ID_WIDTH, thread);
  if (id_columns(table)) fputs(" |", table->out);
}

void sct_classic_heading(const struct sct_classic *table) {
  FILE *out = table->out;
  sct_classic_rule(table);
  fprintf(out, " %-*s", table->name_width, "name");
  print_ids(table, "proc", table->shows_phase ? "phase" : "thread");
  if (table->values == SCT_CALL_STATISTICS) fprintf(out, " %*s ", table->calls_width, "#calls");
  if (table->values != SCT_SUMS) fputs("       min       avg       max", out);
  fputs(table->values == SCT_REDUCTION ? "       sum   lbe[%]\n" : "       sum\n", out);
  sct_classic_rule(table);
}

static struct sct_label thread_label(const struct sct_classic *table, int thread) {
  struct sct_label label = {"serial"};
  if (thread == SCT_PARALLEL_PHASE) return (struct sct_label){"parallel"};
  /* SCT 1.0 numbers the serial phase where it is alone, and after the threads in a reduction. */
  if (thread == SCT_SERIAL_PHASE && table->merging == SCT_SERIAL_ONLY) thread = 0;
  if (thread == SCT_SERIAL_PHASE && table->reduces_ranks && table->shows_thread)
    thread = table->profile->run.threads;
  if (thread >= 0) snprintf(label.text, sizeof label.text, "%d", thread);
  return label;
}

static void print_key(const struct sct_classic *table, struct sct_classic_key key) {
  int indent = key.depth ? key.depth + 2 : 0;
  char rank[16];
  snprintf(rank, sizeof rank, "%d", key.rank);
  fprintf(table->out, " %*s", indent, indent ? "L " : "");
  sct_text_print(table->out, key.name,
                 larger(table->name_width - indent, sct_text_width(key.name)));
  print_ids(table, rank, thread_label(table, key.thread).text);
}

static void print_counter_key(const struct sct_classic *table, int counter) {
  const char *name = sct_metric_of(table->profile, counter)->name;
  fputs("   .", table->out);
  sct_text_print(table->out, name, 0);
  fprintf(table->out, "%-*s", table->name_width - 3 - sct_text_width(name),
          shows_rates(table) ? rate_mark : "");
  print_ids(table, "", "");
}

/* A value that was not measured leaves its column empty. */
static void print_values(const struct sct_classic *table, const double values[4], bool seconds) {
  for (int i = table->values == SCT_SUMS ? 3 : 0; i < 4; i++) {
    double value = values[i];
    int decimals = (value < 10) + (value < 100) + (value < 1000) + (value < 10000);
    if (isnan(value))
      fprintf(table->out, "%*s", VALUE_WIDTH, "");
    else
      fprintf(table->out, seconds ? " %*.*f" : " %*.*e", VALUE_WIDTH - 1, seconds ? decimals : 2,
              value);
  }
}

static void print_counter(const struct sct_classic *table, const struct sct_row *total,
                          const struct sct_value *measured) {
  bool with_calls = table->values == SCT_CALL_STATISTICS;
  double rate = total->time > 0 ? measured->amount / total->time : 0;
  const double counts[] = {measured->min, measured->amount / (double)total->calls, measured->max,
                           measured->amount};
  const double rates[] = {measured->min_rate, rate, measured->max_rate, with_calls ? 0 : rate};
  print_counter_key(table, measured->metric);
  if (with_calls) fprintf(table->out, " %*s ", table->calls_width, "");
  print_values(table, shows_rates(table) ? rates : counts, false);
  putc('\n', table->out);
}

void sct_classic_total(const struct sct_classic *table, struct sct_classic_key key,
                       const struct sct_row *total) {
  if (!sct_classic_wants_thread(table, key.thread)) return;
  print_key(table, key);
  if (table->values == SCT_CALL_STATISTICS)
    fprintf(table->out, " %*" PRIu64 " ", table->calls_width, total->calls);
  double mean = total->calls ? total->time / (double)total->calls : NAN;
  print_values(table, (double[]){total->min, mean, total->max, total->time}, true);
  /* Scripts know the rows of a run's own report, so only one merged from snapshots has the mark. */
  fputs(total->running && sct_profile_from_snapshots(table->profile) ? "  running\n" : "\n",
        table->out);
  SCT_EACH (measured, total->values)
    if (shows_counter(table, measured->metric)) print_counter(table, total, measured);
}

static void print_spread(const struct sct_classic *table, const struct sct_spread *spread,
                         int members, bool seconds) {
  bool absentees = spread->count < members;
  double mean = spread->sum / larger(members, spread->count);
  double max = absentees ? fmax(spread->max, 0) : spread->max;
  print_values(table,
               (double[]){absentees ? fmin(spread->min, 0) : spread->min, mean, max,
                          !seconds && shows_rates(table) ? NAN : spread->sum},
               seconds);
  fprintf(table->out, " %*.3f\n", LBE_WIDTH - 1, max > 0 ? 100 * mean / max : 100);
}

void sct_classic_reduced_row(const struct sct_classic *table, int rank,
                             const struct sct_reduced_row *reduced, int members) {
  if (!sct_classic_wants_thread(table, reduced->thread)) return;
  print_key(table, (struct sct_classic_key){reduced->name, 0, rank, reduced->thread});
  print_spread(table, &reduced->time, members, true);
  for (int counter = 0;
       reduced->counters.count && counter < sct_metric_count(&table->profile->metrics); counter++) {
    SCT_EACH (entry, reduced->counters) {
      if (entry->metric != counter || !shows_counter(table, counter)) continue;
      print_counter_key(table, counter);
      print_spread(table, &entry->values, members, false);
    }
  }
}
