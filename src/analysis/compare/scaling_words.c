/* A scaling table in plain words. */
#include "analysis/compare/scaling_parts.h"
#include "base/text.h"

#include <ctype.h>
#include <math.h>

/* Below these a factor is a loss worth naming, and above this a timer is uneven. */
static const double good = 0.9, uneven = 1.1;

static const char *plural(int count) { return count == 1 ? "" : "s"; }

static char *assumption(const struct sct_scaling *scaling, enum sct_scaling_kind kind) {
  if (scaling->weak) return sct_copy("Weak scaling is assumed: the problem grows with the CPUs.");
  return sct_format("Strong scaling is assumed: every run solves the same problem.%s",
                    kind == SCT_UNSTATED ? " If it grows with the CPUs, give --weak." : "");
}

static char *speed(const struct sct_scaling *scaling) {
  const struct sct_scaling_run *first = scaling->runs.at, *last = first + scaling->runs.count - 1;
  const char *quote = scaling->timer ? "'" : "",
             *name = scaling->timer ? scaling->timer : "the run";
  char *text = sct_format("On %d CPU%s, %s%.80s%s takes %s.", last->cpus, plural(last->cpus), quote,
                          name, quote, sct_duration(last->time).text);
  if (last != first && !isnan(last->of[SCT_SPEEDUP]))
    sct_append(&text,
               " Against %s on %d CPU%s, that is a speed-up of %.2f, where %.4g would be ideal.",
               sct_duration(first->time).text, first->cpus, plural(first->cpus),
               last->of[SCT_SPEEDUP], last->ideal_speedup);
  return text;
}

/* The line without known children, other than `except`, that is lowest in the last run. */
static const struct sct_scaling_line *lowest_leaf(const struct sct_scaling *scaling,
                                                  const struct sct_scaling_line *except) {
  const struct sct_scaling_line *lowest = NULL, *end = scaling->lines.at + scaling->lines.count;
  size_t last = scaling->runs.count - 1;
  SCT_EACH (line, scaling->lines) {
    bool parent = line + 1 < end && line[1].depth > line->depth && !isnan(line[1].values[last]);
    if (parent || !line->depth || line == except || isnan(line->values[last])) continue;
    if (!lowest || line->values[last] < lowest->values[last]) lowest = line;
  }
  return lowest;
}

static void name_loss(char **text, const char *opening, const struct sct_scaling_line *line,
                      size_t run) {
  const char *label = line->label;
  bool acronym = isupper((unsigned char)label[1]) || (label[0] == 'O' && label[1] == 'p');
  sct_append(text, " %s %c%s, at %s.", opening, acronym ? *label : tolower((unsigned char)*label),
             label + 1, sct_percent(line->values[run]).text);
}

static void name_losses(struct sct_scaling *scaling) {
  size_t last = scaling->runs.count - 1;
  const struct sct_scaling_line *worst = lowest_leaf(scaling, NULL),
                                *next = lowest_leaf(scaling, worst);
  if (worst && worst->values[last] < good)
    name_loss(&scaling->finding, "The largest loss is", worst, last);
  else if (worst)
    name_loss(&scaling->finding, "No loss is large; the lowest factor is", worst, last);
  if (next && next->values[last] < good) name_loss(&scaling->finding, "Next comes", next, last);
}

static void name_timers(struct sct_scaling *scaling) {
  const double notable = 0.02; /* of the run */
  const struct sct_scaling_limit *worst = scaling->limits.at;
  if (!scaling->limits.count || worst->share < notable) return;
  sct_append(&scaling->finding, " The timer that limits scaling most is '%.200s', with %s lost.",
             worst->name, sct_duration(worst->lost).text);
  SCT_EACH (limit, scaling->limits) {
    if (limit->share < notable || limit->waiting || !(limit->imbalance > uneven)) continue;
    sct_append(&scaling->finding, " Rank %d is the slowest in '%.200s', at %.2f times the mean.",
               limit->slowest_rank, limit->name, limit->imbalance);
    return;
  }
}

static void note_missing(struct sct_scaling *scaling) {
  const struct sct_scaling_run *unobserved = NULL, *no_ideal = NULL, *uncounted = NULL;
  size_t observed = 0;
  SCT_EACH (run, scaling->runs) {
    const double *factors = run->efficiency.of;
    observed += !isnan(factors[SCT_PARALLEL]);
    if (isnan(factors[SCT_PARALLEL]) && !unobserved) unobserved = run;
    if (isnan(factors[SCT_TRANSFER]) && run->profile->run.ranks > 1) no_ideal = run;
    if (isnan(run->of[SCT_IPC])) uncounted = run;
  }
  if (unobserved)
    *SCT_PUSH(scaling->notes) = sct_format(
        "Global and parallel efficiency, their factors and computation scalability were not "
        "measured%s%s: %s.",
        observed ? " in " : "", observed ? unobserved->file : "",
        sct_how_to_measure(unobserved->profile, SCT_PARALLEL));
  if (no_ideal && observed)
    *SCT_PUSH(scaling->notes) = sct_format("Serialisation and transfer were not measured: %s.",
                                           sct_how_to_measure(no_ideal->profile, SCT_TRANSFER));
  if (uncounted)
    *SCT_PUSH(scaling->notes) =
        sct_copy("Instruction, IPC and frequency scalability were not measured: they need the "
                 "hardware counters of 'sct run -e PAPI_TOT_INS,PAPI_TOT_CYC' in every run.");
}

static void note_doubts(struct sct_scaling *scaling) {
  const struct sct_scaling_run *first = scaling->runs.at, *last = first + scaling->runs.count - 1;
  if (first->cpus == last->cpus)
    *SCT_PUSH(scaling->notes) = sct_format(
        "No run has other than %d CPU%s, so this shows no scaling; add runs of other sizes.",
        first->cpus, plural(first->cpus));
  else if (first->cpus == first[1].cpus)
    *SCT_PUSH(scaling->notes) =
        sct_format("Several runs have the fewest CPUs; %s is the reference.", first->file);
  /* Unlike time, instructions do not grow with contention, so they tell the size of the problem. */
  if (last->ideal_speedup >= 2 && !scaling->weak &&
      last->of[SCT_INSTRUCTION] < 1.2 / last->ideal_speedup)
    *SCT_PUSH(scaling->notes) =
        sct_copy("The instructions grow with the CPUs, as in a study for --weak.");
  int ranks = last->path < 0 ? 0 : last->profile->paths.at[last->path].time.count;
  if (ranks && ranks < last->profile->run.ranks && !isnan(last->efficiency.of[SCT_PARALLEL]))
    *SCT_PUSH(scaling->notes) = sct_format(
        "In %s the timer ran on %d of %d ranks, and its efficiencies are of those alone.",
        last->file, ranks, last->profile->run.ranks);
}

void sct_scaling_explain(struct sct_scaling *scaling, enum sct_scaling_kind kind) {
  scaling->assumption = assumption(scaling, kind);
  scaling->finding = speed(scaling);
  name_losses(scaling);
  name_timers(scaling);
  note_missing(scaling);
  note_doubts(scaling);
}
