#include "report/compare/scaling.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static struct sct_pop_inputs inputs_of(const struct sct_profile *profile, int path) {
  if (path >= 0 && profile->paths.at[path].pop_inputs.cpus)
    return profile->paths.at[path].pop_inputs;
  return (struct sct_pop_inputs){
      .elapsed = NAN, .useful_sum = NAN, .instructions = NAN, .cycles = NAN};
}

/* Those of the job, also for a timer that ran on part of it. */
static int count_cpus(const struct sct_profile *profile, int path) {
  int seen = inputs_of(profile, sct_profile_program(profile)).cpus;
  if (seen) return seen;
  seen = inputs_of(profile, path).cpus;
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
  if (inputs_of(profile, run.path).elapsed > 0) run.time = inputs_of(profile, run.path).elapsed;
  return run;
}

/* Ties are broken by what is in the runs, so that the order of the arguments never matters. */
static int order_runs(const void *left, const void *right) {
  const struct sct_scaling_run *a = left, *b = right;
  int order = SCT_ORDER(a->cpus, b->cpus);
  if (!order) order = SCT_ORDER(a->profile->run.ranks, b->profile->run.ranks);
  if (!order) order = SCT_ORDER(a->time, b->time);
  return order ? order : strcmp(a->file, b->file);
}

static double ratio(double above, double below) {
  return above > 0 && below > 0 ? above / below : NAN;
}

static void compare_runs(struct sct_scaling_run *run, const struct sct_scaling_run *first,
                         bool weak) {
  struct sct_pop_inputs now = inputs_of(run->profile, run->path),
                        base = inputs_of(first->profile, first->path);
  run->ideal_speedup = (double)run->cpus / first->cpus;
  double growth = weak ? run->ideal_speedup : 1, *of = run->of;
  of[SCT_SPEEDUP] = growth * ratio(first->time, run->time);
  of[SCT_COMPUTATION] = growth * ratio(base.useful_sum, now.useful_sum);
  of[SCT_GLOBAL] = run->efficiency.of[SCT_PARALLEL] * of[SCT_COMPUTATION];
  of[SCT_INSTRUCTION] = growth * ratio(base.instructions, now.instructions);
  of[SCT_IPC] = ratio(now.instructions, now.cycles) / ratio(base.instructions, base.cycles);
  of[SCT_FREQUENCY] = ratio(now.cycles, now.useful_sum) / ratio(base.cycles, base.useful_sum);
}

char *sct_scaling_of(struct sct_scaling *scaling, const struct sct_named_run *runs, size_t count,
                     enum sct_scaling_kind kind, const char *name) {
  *scaling = (struct sct_scaling){sct_join_runs(runs, count), .weak = kind == SCT_WEAK};
  const struct sct_match *match = &scaling->join.match;
  scaling->report = sct_report_new(&match->timers);
  int timer;
  char *error = sct_scaling_timer(match, runs, name, &timer);
  if (error) return error;
  for (size_t i = 0; i < count; i++) {
    struct sct_scaling_run *run = SCT_PUSH(scaling->runs);
    *run = measure_run(&runs[i], timer < 0 ? NULL : &match->readings[i][timer]);
    run->joined = i;
  }
  SCT_SORT(scaling->runs, order_runs);
  SCT_EACH (run, scaling->runs) compare_runs(run, scaling->runs.at, scaling->weak);
  if (timer >= 0) scaling->name = match->timers.paths.at[timer].name;
  scaling->timer = !name || strcmp(scaling->name, SCT_PROGRAM_TIMER) == 0 ? -1 : timer;
  sct_scaling_limits(scaling);
  sct_scaling_explain(scaling, kind);
  sct_add_match_caveats(scaling->report, match, runs);
  sct_scaling_tabulate(scaling);
  return NULL;
}

void sct_scaling_free(struct sct_scaling *scaling) {
  sct_report_free(scaling->report);
  sct_join_free(&scaling->join);
  free(scaling->runs.at);
  free(scaling->limits.at);
}
