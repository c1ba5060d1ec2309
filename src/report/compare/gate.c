#include "report/compare/diff.h"

#include "profile/select.h"

/* Rounding must not carry a change of exactly 10% past a limit of 10%. */
static const double rounding = 1e-12;

struct tally {
  size_t timers, throughputs, doubtful, judged_timers;
};

/* `slowdown` is the time that was lost, over the old time. */
static bool judge(struct sct_change *change, double slowdown, const struct sct_limits *limits,
                  struct tally *tally) {
  bool too_slow = slowdown > limits->fail_above + rounding;
  tally->doubtful += too_slow && change->within_noise;
  return change->fails = too_slow && !change->within_noise;
}

/* A timer that waits longer only shows that another has slowed, or that the machine was busy. */
static double slowdown_of_timer(const struct sct_diff *diff, const struct sct_change *change,
                                const struct sct_limits *limits) {
  double lost = fmin(change->amount, sct_change_beside(diff, change, "busy").amount);
  return lost >= (limits->min_share - rounding) * diff->length->mean[SCT_OLD]
             ? lost / change->mean[SCT_OLD]
             : 0;
}

static bool is_chosen(const struct sct_diff *diff, const struct sct_change *change,
                      const sct_patterns *patterns, bool *used) {
  bool chosen = false;
  for (size_t i = 0; i < patterns->count; i++)
    for (int side = 0; side < SCT_SIDES; side++)
      if (sct_timer_matches(&diff->join.match.timers, change->series[side]->timer, patterns->at[i]))
        chosen = used[i] = true;
  return chosen;
}

/* The tables show other columns of the same rows. */
static void mark_rows(struct sct_diff *diff) {
  struct sct_map failing = {0};
  SCT_EACH (change, diff->changes)
    if (change->fails && change->series[SCT_NEW]->timer >= 0)
      sct_map_put(&failing, (uint64_t)change->series[SCT_NEW]->row_number, 0, 0);
  SCT_EACH (change, diff->changes) {
    const struct sct_series *series = change->series[SCT_NEW];
    bool is_time = series->column->unit == SCT_IN_SECONDS;
    change->fails |= is_time && sct_map_get(&failing, (uint64_t)series->row_number, 0) >= 0;
  }
  sct_map_free(&failing);
}

static char *outcome_text(const struct sct_diff *diff, const struct sct_limits *limits,
                          const struct tally *tally) {
  char *text = sct_copy("");
  if (diff->length->fails) sct_append(&text, "the run");
  if (tally->throughputs)
    sct_append(&text, "%sthe throughput", !*text ? "" : tally->timers ? ", " : " and ");
  if (tally->timers)
    sct_append(&text, "%s%zu timer%s", *text ? " and " : "", tally->timers,
               tally->timers == 1 ? "" : "s");
  char *outcome = sct_format(
      "%s: %s slowed by more than %g%%%s.", *text ? "Failed" : "Passed",
      *text                  ? text
      : limits->timers.count ? "no chosen timer"
                             : "neither the run, its throughput nor a timer's own work",
      100 * limits->fail_above,
      !*text && tally->doubtful ? ", except within the noise; more runs would tell" : "");
  if (diff->join.match.runs == 2)
    sct_append(&outcome, " With one run a side, this cannot tell a change from noise.");
  free(text);
  return outcome;
}

static bool knows_lengths(const struct sct_join *join) {
  for (size_t run = 0; run < join->match.runs; run++)
    if (!(join->runs[run].profile->run.elapsed > 0)) return false;
  return true;
}

size_t sct_apply_gate(struct sct_diff *diff, const struct sct_limits *limits, char **error) {
  const sct_patterns *chosen = &limits->timers;
  bool *used = sct_alloc(chosen->count, sizeof *used);
  struct tally tally = {0};
  SCT_EACH (change, diff->changes) {
    if (isnan(change->amount)) continue;
    if (sct_is_time_of_timer(diff, change) &&
        (!chosen->count || is_chosen(diff, change, chosen, used))) {
      tally.judged_timers++;
      tally.timers +=
          judge(change, chosen->count ? change->fraction : slowdown_of_timer(diff, change, limits),
                limits, &tally);
    } else if (!chosen->count && change->series[SCT_NEW]->column->unit == SCT_AS_PROGRESS) {
      tally.throughputs +=
          judge(change, change->mean[SCT_OLD] / change->mean[SCT_NEW] - 1, limits, &tally);
    }
  }
  if (!chosen->count) judge(diff->length, diff->length->fraction, limits, &tally);
  for (size_t i = 0; i < chosen->count && !*error; i++)
    if (!used[i])
      *error = sct_format("no timer '%s' is on both sides, so --fail-above cannot judge it",
                          chosen->at[i]);
  if (!*error && !tally.judged_timers && !knows_lengths(&diff->join))
    *error = sct_copy("the two sides have no timer in common and no length, so --fail-above has "
                      "nothing to judge");
  free(used);
  mark_rows(diff);
  if (!*error)
    sct_add_paragraph(diff->report, SCT_OUTCOME, SCT_ALWAYS, outcome_text(diff, limits, &tally));
  return tally.timers + tally.throughputs + diff->length->fails;
}
