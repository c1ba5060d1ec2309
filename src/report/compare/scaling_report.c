/* The tables of a scaling study: its own three, and one for each compared column. */
#include "report/compare/scaling.h"
#include "report/source.h"

/* A study is read at a desk and not in a log, so it may take two screens. */
enum { LINES = 2 * SCT_SCREEN_LINES };

static void add_runs(struct sct_scaling *scaling) {
  static const struct sct_column cpus = {"cpus", "CPUs", SCT_AS_CALLS,
                                         .help = "The threads of all ranks.", SCT_CHART_X},
                                 ranks = {"ranks", "Ranks", SCT_AS_CALLS, .help = "Of the job."},
                                 threads = {"threads", "Threads", SCT_AS_CALLS,
                                            .help = "Of the rank with most."},
                                 seconds = {"time", "Time", SCT_IN_SECONDS,
                                            .help = "Of the longest rank."},
                                 speedup = {"speedup", "Speed-up", SCT_AS_RATIO,
                                            .help = "Against the first run.", SCT_CHART_Y},
                                 ideal = {"ideal", "Ideal", SCT_AS_RATIO,
                                          .help = "The CPUs, over those of the first run.",
                                          SCT_CHART_IDEAL};
  struct sct_table *table = sct_add_table(scaling->report, "runs", "Profile");
  SCT_EACH (run, scaling->runs) {
    sct_add_row(table, -1, run->file, SCT_ALWAYS);
    sct_put(table, cpus, run->cpus);
    sct_put(table, ranks, run->profile->run.ranks);
    sct_put(table, threads, run->profile->run.threads);
    sct_put(table, seconds, run->time);
    sct_put(table, speedup, run->of[SCT_SPEEDUP]);
    sct_put(table, ideal, run->ideal_speedup);
  }
}

static struct sct_column column_of(const struct sct_scaling *scaling,
                                   const struct sct_scaling_run *run) {
  struct sct_report *report = scaling->report;
  return (struct sct_column){sct_word(report, "run %td", run - scaling->runs.at),
                             sct_word(report, "On %d", run->cpus), SCT_IN_ROWS_UNIT,
                             .help = run->file};
}

/* `index` is an sct_factor or an sct_scalability. A row that no run has is left out. */
static void add_factor(struct sct_scaling *scaling, struct sct_table *table, const char *label,
                       int depth, bool of_one_run, int index) {
  struct sct_table_row *row = sct_add_row(table, -1, label, SCT_ALWAYS);
  row->depth = depth;
  row->unit.kind = SCT_AS_EFFICIENCY;
  SCT_EACH (run, scaling->runs)
    sct_put(table, column_of(scaling, run),
            of_one_run ? run->efficiency.of[index]
                       : run->of[index] / (index == SCT_SPEEDUP ? run->ideal_speedup : 1));
  if (!row->cells.count) table->rows.count--;
}

static void add_factors(struct sct_scaling *scaling) {
  struct sct_table *table = sct_add_table(scaling->report, "pop", "Efficiency by CPUs");
  bool global = true;
  SCT_EACH (run, scaling->runs) global &= !isnan(run->of[SCT_GLOBAL]);
  if (!global) add_factor(scaling, table, "Speed-up over the ideal", 0, false, SCT_SPEEDUP);
  add_factor(scaling, table, "Global efficiency", 0, false, SCT_GLOBAL);
  SCT_EACH (node, scaling->join.factors)
    add_factor(scaling, table, sct_factor_names[node->factor].label, node->depth + 1, true,
               (int)node->factor);
  add_factor(scaling, table, "Computation scalability", 1, false, SCT_COMPUTATION);
  add_factor(scaling, table, "Instruction scalability", 2, false, SCT_INSTRUCTION);
  add_factor(scaling, table, "IPC scalability", 2, false, SCT_IPC);
  add_factor(scaling, table, "Frequency scalability", 2, false, SCT_FREQUENCY);
}

static void add_limits(struct sct_scaling *scaling) {
  static const struct sct_column share = {"share", "Of the run", SCT_IN_PERCENT,
                                          .help = "The lost time, over that of the largest run."};
  const struct sct_scaling_run *first = scaling->runs.at, *last = first + scaling->runs.count - 1;
  struct sct_table *table = sct_add_table(scaling->report, "limits", "Timers that limit scaling");
  SCT_EACH (limit, scaling->limits) {
    struct sct_balance balance = sct_balance_of(last->profile, limit->path);
    sct_add_row(table, limit->timer, NULL, fmin(0.5 + limit->lost / last->time, 0.99));
    sct_put(table, column_of(scaling, first), limit->first_time);
    sct_put(table, column_of(scaling, last), limit->last_time);
    sct_put(table, sct_lost_column, limit->lost);
    sct_put(table, share, limit->lost / last->time);
    sct_put(table, sct_imbalance_column, balance.imbalance);
    sct_put(table, sct_slowest_column, balance.rank >= 0 ? (double)balance.rank : NAN);
  }
  sct_add_legend(table,
                 "A timer that limits scaling has what it adds to the run: without its children, "
                 "the most work of any rank and the waiting that all ranks share.");
}

/* Times weigh as their share of a run, and other figures by how they change from run to run. */
static double weight_of(const struct sct_scaling *scaling, const struct sct_series *series) {
  enum sct_unit_kind kind = sct_unit_of(series->column, series->row).kind;
  double share = 0, least = NAN, most = NAN;
  SCT_EACH (run, scaling->runs) {
    double value = series->points[run->joined].value;
    share = fmax(share, (kind == SCT_IN_SECONDS ? value
                         : series->timer < 0
                             ? run->time
                             : scaling->join.match.readings[run->joined][series->timer].time) /
                            run->time);
    least = fmin(least, value), most = fmax(most, value);
  }
  if (kind == SCT_AS_PROGRESS) return SCT_ALWAYS;
  if (kind != SCT_IN_SECONDS) share *= (most - least) / fabs(most) / 10;
  return share >= SCT_NOTABLE / 2 && !series->row->passed_over ? fmin(share, 1) / 2 : 0;
}

void sct_scaling_tabulate(struct sct_scaling *scaling) {
  scaling->report->lines = LINES;
  add_runs(scaling);
  add_factors(scaling);
  add_limits(scaling);
  SCT_EACH (series, scaling->join.series) {
    /* The study has its own table of the factors. */
    if (series->column->flags & SCT_HIDDEN || series->row->kind == SCT_REST_ROW ||
        sct_series_is(&scaling->join, series, "efficiency", NULL) ||
        !(sct_is_studied(scaling, series->timer) || series->column->unit == SCT_AS_PROGRESS))
      continue;
    struct sct_table *table =
        sct_add_series_row(scaling->report, &scaling->join, series, weight_of(scaling, series));
    SCT_EACH (run, scaling->runs)
      sct_put(table, column_of(scaling, run), series->points[run->joined].value);
  }
}
