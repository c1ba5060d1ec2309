#include "report/compare/scaling_parts.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static struct sct_usage usage_of(const struct sct_profile *profile, int path) {
  if (path >= 0 && profile->paths.at[path].usage.cpus) return profile->paths.at[path].usage;
  return (struct sct_usage){.elapsed = NAN, .useful_sum = NAN, .instructions = NAN, .cycles = NAN};
}

/* Those of the job, also for a timer that ran on part of it. */
static int count_cpus(const struct sct_profile *profile, int path) {
  int seen = usage_of(profile, sct_profile_program(profile)).cpus;
  if (seen) return seen;
  seen = usage_of(profile, path).cpus;
  if (seen && profile->paths.at[path].time.count >= profile->run.ranks) return seen;
  return (int)fmin(fmax(seen, (double)profile->run.ranks * profile->run.threads), INT_MAX);
}

static struct sct_scaling_run measure_run(const struct sct_named_run *named,
                                          const struct sct_timer_in_run *reading) {
  const struct sct_profile *profile = named->profile;
  struct sct_scaling_run run = {.file = named->file,
                                .profile = profile,
                                .path = reading ? reading->path : -1,
                                .time = reading ? reading->time : profile->run.elapsed};
  run.cpus = count_cpus(profile, run.path);
  for (int i = 0; i < SCT_FACTORS; i++) run.efficiency.of[i] = NAN;
  if (run.path >= 0) run.efficiency = sct_efficiency_of(profile, run.path);
  if (usage_of(profile, run.path).elapsed > 0) run.time = usage_of(profile, run.path).elapsed;
  return run;
}

/* Ties are broken by what is in the runs, so that the order of the arguments never matters. */
static int order_runs(const void *left, const void *right, void *data) {
  const struct sct_scaling_run *runs = data, *a = &runs[*(const size_t *)left],
                               *b = &runs[*(const size_t *)right];
  int order = SCT_ORDER(a->cpus, b->cpus);
  if (!order) order = SCT_ORDER(a->profile->run.ranks, b->profile->run.ranks);
  if (!order) order = SCT_ORDER(a->time, b->time);
  return order ? order : strcmp(a->file, b->file);
}

/* Fills scaling->runs, and returns the index in `named` of each, to be freed. */
static size_t *list_runs(struct sct_scaling *scaling, const struct sct_match *match,
                         const struct sct_named_run *named, int timer) {
  struct sct_scaling_run *runs = sct_alloc(match->runs, sizeof *runs);
  size_t *order = sct_alloc(match->runs, sizeof *order);
  for (size_t i = 0; i < match->runs; i++) {
    runs[i] = measure_run(&named[i], timer < 0 ? NULL : &match->readings[i][timer]);
    order[i] = i;
  }
  qsort_r(order, match->runs, sizeof *order, order_runs, runs);
  for (size_t i = 0; i < match->runs; i++) *SCT_PUSH(scaling->runs) = runs[order[i]];
  free(runs);
  return order;
}

static double ratio(double above, double below) {
  return above > 0 && below > 0 ? above / below : NAN;
}

static void compare_runs(struct sct_scaling_run *run, const struct sct_scaling_run *first,
                         bool weak) {
  struct sct_usage now = usage_of(run->profile, run->path),
                   base = usage_of(first->profile, first->path);
  run->ideal_speedup = (double)run->cpus / first->cpus;
  double growth = weak ? run->ideal_speedup : 1, *of = run->of;
  of[SCT_SPEEDUP] = growth * ratio(first->time, run->time);
  of[SCT_COMPUTATION] = growth * ratio(base.useful_sum, now.useful_sum);
  of[SCT_GLOBAL] = run->efficiency.of[SCT_PARALLEL] * of[SCT_COMPUTATION];
  of[SCT_INSTRUCTION] = growth * ratio(base.instructions, now.instructions);
  of[SCT_IPC] = ratio(now.instructions, now.cycles) / ratio(base.instructions, base.cycles);
  of[SCT_FREQUENCY] = ratio(now.cycles, now.useful_sum) / ratio(base.cycles, base.useful_sum);
}

enum source { RELATIVE_SPEEDUP, SCALABILITY, FACTOR };

static void add_line(struct sct_scaling *scaling, const char *label, int depth, enum source source,
                     int index) {
  double *values = sct_alloc(scaling->runs.count, sizeof *values), *value = values;
  bool known = false;
  SCT_EACH (run, scaling->runs) {
    *value = source == FACTOR        ? run->efficiency.of[index]
             : source == SCALABILITY ? run->of[index]
                                     : run->of[SCT_SPEEDUP] / run->ideal_speedup;
    known |= !isnan(*value++);
  }
  if (known)
    *SCT_PUSH(scaling->lines) = (struct sct_scaling_line){label, depth, values};
  else
    free(values);
}

static void add_lines(struct sct_scaling *scaling) {
  const struct sct_factor_node *nodes = NULL, *candidate;
  size_t count = 0;
  bool global = true;
  /* A hybrid program's smallest run may have one rank or one thread, and so a smaller tree. */
  SCT_EACH (run, scaling->runs) {
    size_t size = sct_factor_tree(run->profile, &candidate);
    if (size >= count) count = size, nodes = candidate;
    global &= !isnan(run->of[SCT_GLOBAL]);
  }
  if (!global) add_line(scaling, "Speed-up over the ideal", 0, RELATIVE_SPEEDUP, 0);
  add_line(scaling, "Global efficiency", 0, SCALABILITY, SCT_GLOBAL);
  for (size_t i = 0; i < count; i++)
    add_line(scaling, sct_factor_names[nodes[i].factor].label, nodes[i].depth + 1, FACTOR,
             (int)nodes[i].factor);
  add_line(scaling, "Computation scalability", 1, SCALABILITY, SCT_COMPUTATION);
  add_line(scaling, "Instruction scalability", 2, SCALABILITY, SCT_INSTRUCTION);
  add_line(scaling, "IPC scalability", 2, SCALABILITY, SCT_IPC);
  add_line(scaling, "Frequency scalability", 2, SCALABILITY, SCT_FREQUENCY);
}

static void add_rates(struct sct_scaling *scaling) {
  SCT_EACH (run, scaling->runs)
    if (!scaling->unit && run->profile->throughputs.count)
      scaling->unit = run->profile->throughputs.at->unit;
  SCT_EACH (run, scaling->runs) {
    const struct sct_throughput *own =
        scaling->unit ? sct_throughput_in(run->profile, scaling->unit) : NULL;
    run->rates = own ? sct_rates_of(own) : (struct sct_rates){NAN, NAN};
  }
}

char *sct_scaling_of(struct sct_scaling *scaling, const struct sct_named_run *runs, size_t count,
                     enum sct_scaling_kind kind, const char *name) {
  *scaling = (struct sct_scaling){.weak = kind == SCT_WEAK};
  struct sct_match match = sct_match_runs(runs, count);
  int timer;
  char *error = sct_scaling_timer(&match, runs, name, &timer);
  if (!error) {
    size_t *order = list_runs(scaling, &match, runs, timer);
    const struct sct_scaling_run *first = scaling->runs.at;
    if (timer >= 0) scaling->timer = first->profile->paths.at[first->path].name;
    SCT_EACH (run, scaling->runs) compare_runs(run, first, scaling->weak);
    add_lines(scaling);
    add_rates(scaling);
    bool whole = !name || strcmp(scaling->timer, SCT_PROGRAM_TIMER) == 0;
    sct_scaling_limits(scaling, &match, order, whole ? -1 : timer);
    sct_scaling_quantities(scaling, &match, runs, order, whole ? -1 : timer);
    sct_scaling_explain(scaling, kind, whole);
    sct_match_notes(&match, runs, &scaling->notes);
    free(order);
  }
  sct_match_free(&match);
  return error;
}

static void free_rows(sct_scaling_rows *rows) {
  SCT_EACH (row, *rows) {
    free(row->label);
    free(row->column);
    free(row->values);
  }
  free(rows->at);
}

void sct_scaling_free(struct sct_scaling *scaling) {
  free_rows(&scaling->operations);
  free_rows(&scaling->metrics);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) free_rows(&scaling->code[kind]);
  SCT_EACH (line, scaling->lines) free(line->values);
  SCT_EACH (limit, scaling->limits) free(limit->name);
  SCT_EACH (note, scaling->notes) free(*note);
  free(scaling->runs.at);
  free(scaling->lines.at);
  free(scaling->limits.at);
  free((void *)scaling->notes.at);
  free(scaling->assumption);
  free(scaling->verdict);
}
