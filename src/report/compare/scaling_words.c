/* A scaling table in plain words. */
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/efficiency/figures.h"
#include "profile/select.h"
#include "report/compare/scaling.h"

#include <math.h>

/* Below this a scalability is worth naming. */
static const double good = 0.9;

static const char *plural(int count) { return count == 1 ? "" : "s"; }

static char *speed(const struct sct_scaling *scaling) {
  const struct sct_scaling_run *first = scaling->runs.at, *last = first + scaling->runs.count - 1;
  const char *quote = scaling->name ? "'" : "", *name = scaling->name ? scaling->name : "the run";
  char *text = sct_format("On %d CPU%s, %s%.80s%s takes %s.", last->cpus, plural(last->cpus), quote,
                          name, quote, sct_duration(last->time).text);
  if (last != first && !isnan(last->of[SCT_SPEEDUP]))
    sct_append(&text,
               " Against %s on %d CPU%s, that is a speed-up of %.2f, where %.4g would be ideal.",
               sct_duration(first->time).text, first->cpus, plural(first->cpus),
               last->of[SCT_SPEEDUP], last->ideal_speedup);
  return text;
}

/* Quotes the diagnosis of the largest run: its verdict, or its first loss within the timer. */
static void quote_diagnosis(char **verdict, const struct sct_scaling *scaling) {
  const struct sct_scaling_run *last = &scaling->runs.at[scaling->runs.count - 1];
  if (scaling->timer < 0) {
    sct_append(verdict, " %s", sct_joined_verdict(&scaling->join, last->joined));
    return;
  }
  struct sct_diagnosis diagnosis = sct_diagnose(last->profile, NULL);
  SCT_EACH (loss, diagnosis.losses) {
    if (loss->path < 0 ||
        !sct_is_studied(scaling, scaling->join.match.keys[last->joined][loss->path]))
      continue;
    sct_append(verdict, " %s", loss->text);
    break;
  }
  sct_diagnosis_free(&diagnosis);
}

/* What the diagnosis cannot see, as it takes two runs: work that grows, or that is not shared. */
static void name_growth(char **verdict, const struct sct_scaling *scaling) {
  static const char *const factors[] = {
      [SCT_INSTRUCTION] = "instruction", [SCT_IPC] = "IPC", [SCT_FREQUENCY] = "frequency"};
  const double *of = scaling->runs.at[scaling->runs.count - 1].of;
  if (of[SCT_COMPUTATION] >= good) return;
  if (!isnan(of[SCT_COMPUTATION])) {
    sct_append(verdict, " The work itself has grown: computation scalability is %s",
               sct_percent(of[SCT_COMPUTATION]).text);
    int lowest = SCT_INSTRUCTION;
    for (int factor = SCT_IPC; factor <= SCT_FREQUENCY; factor++)
      if (of[factor] < of[lowest]) lowest = factor;
    if (of[lowest] < good)
      sct_append(verdict, ", with %s scalability at %s", factors[lowest],
                 sct_percent(of[lowest]).text);
    sct_append(verdict, ".");
  }
  const struct sct_scaling_limit *worst = scaling->limits.at;
  if (!scaling->limits.count ||
      worst->lost < SCT_NOTABLE * scaling->runs.at[scaling->runs.count - 1].time)
    return;
  char *name = sct_path_label(&scaling->join.match.timers, worst->timer, SCT_NAMES_IN_LABEL);
  sct_append(verdict, " The timer furthest from ideal scaling is '%.200s', by %s.", name,
             sct_duration(worst->lost).text);
  free(name);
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
    sct_add_words(
        scaling->report, SCT_FOOTNOTE,
        "Global and parallel efficiency, their factors and computation scalability were not "
        "measured%s%s: %s.",
        observed ? " in " : "", observed ? unobserved->file : "",
        sct_how_to_measure(unobserved->profile, SCT_PARALLEL));
  if (no_ideal && observed)
    sct_add_words(scaling->report, SCT_FOOTNOTE,
                  "Serialisation and transfer were not measured: %s.",
                  sct_how_to_measure(no_ideal->profile, SCT_TRANSFER));
  if (uncounted)
    sct_add_words(scaling->report, SCT_FOOTNOTE,
                  "Instruction, IPC and frequency scalability were not measured: they need the "
                  "hardware counters of 'sct run -e PAPI_TOT_INS,PAPI_TOT_CYC' in every run.");
}

static void note_doubts(struct sct_scaling *scaling) {
  const struct sct_scaling_run *first = scaling->runs.at, *last = first + scaling->runs.count - 1;
  if (first->cpus == last->cpus)
    sct_add_words(scaling->report, SCT_FOOTNOTE,
                  "Every run has %d CPU%s, so this shows no scaling; add runs of other sizes.",
                  first->cpus, plural(first->cpus));
  else if (first->cpus == first[1].cpus)
    sct_add_words(scaling->report, SCT_FOOTNOTE,
                  "Several runs have the fewest CPUs; %s is the reference.", first->file);
  /* Unlike time, instructions do not grow with contention, so they tell the size of the problem. */
  if (last->ideal_speedup >= 2 && !scaling->weak &&
      last->of[SCT_INSTRUCTION] < 1.2 / last->ideal_speedup)
    sct_add_words(scaling->report, SCT_FOOTNOTE,
                  "The instructions grow with the CPUs, as in a study for --weak.");
  int ranks = last->path < 0 ? 0 : last->profile->paths.at[last->path].time.count;
  if (ranks && ranks < last->profile->run.ranks && !isnan(last->efficiency.of[SCT_PARALLEL]))
    sct_add_words(scaling->report, SCT_FOOTNOTE,
                  "In %s the timer ran on %d of %d ranks, and its efficiencies are of those alone.",
                  last->file, ranks, last->profile->run.ranks);
}

void sct_scaling_explain(struct sct_scaling *scaling, enum sct_scaling_kind kind) {
  struct sct_report *report = scaling->report;
  report->title = sct_word(report, "%s scaling of %s", scaling->weak ? "Weak" : "Strong",
                           scaling->name ? scaling->name : "the run");
  char *verdict = speed(scaling);
  quote_diagnosis(&verdict, scaling);
  name_growth(&verdict, scaling);
  sct_add_paragraph(report, SCT_VERDICT, SCT_ALWAYS, verdict);
  if (scaling->weak)
    sct_add_words(report, SCT_FACT, "Weak scaling is assumed: the problem grows with the CPUs.");
  else
    sct_add_words(report, SCT_FACT,
                  "Strong scaling is assumed: every run solves the same problem.%s",
                  kind == SCT_UNSTATED ? " If it grows with the CPUs, give --weak." : "");
  note_missing(scaling);
  note_doubts(scaling);
}
