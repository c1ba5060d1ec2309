#include "report/compare/diff.h"

#include "analysis/diagnosis/verdict.h"
#include "analysis/efficiency/figures.h"
#include "analysis/efficiency/throughput.h"

#include <math.h>
#include <string.h>

/* Rounding must not carry a change of exactly 10% past a limit of 10%. */
static const double rounding = 1e-12;
/* The two-sided 95% point of the normal distribution. */
static const double normal_95 = 1.95996;

/* Welford's update. */
static void mean_add(struct sct_mean *mean, double value) {
  double deviation = value - mean->mean;
  mean->mean += deviation / ++mean->count;
  mean->squares += deviation * (value - mean->mean);
}

/* The two-sided 95% point of Student's t. The series is within 0.1% where it is used. */
static double student(int freedom) {
  static const double few[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365};
  if (freedom <= (int)SCT_LENGTH(few)) return few[freedom - 1];
  return normal_95 + (2.37227 + (2.8225 + 2.556 / freedom) / freedom) / freedom;
}

/* Half the width of the 95% confidence interval for the difference of the means, by Student's t
 * with pooled variance. NAN unless one side has several runs. */
static double noise_of(const struct sct_mean sides[SCT_SIDES]) {
  const struct sct_mean *a = &sides[SCT_OLD], *b = &sides[SCT_NEW];
  int freedom = a->count + b->count - 2;
  if (!a->count || !b->count || !freedom) return NAN;
  double variance = (a->squares + b->squares) / freedom;
  return student(freedom) * sqrt(variance * (1.0 / a->count + 1.0 / b->count));
}

bool sct_calls_changed(const struct sct_change *change) {
  double before = change->calls[SCT_OLD].mean, after = change->calls[SCT_NEW].mean;
  return before > 0 && after > 0 && fabs(after - before) > rounding * before;
}

static enum sct_side side_of(const struct sct_diff *diff, size_t run) {
  return run < diff->counts[SCT_OLD] ? SCT_OLD : SCT_NEW;
}

static void compare_times(struct sct_change *change) {
  change->seconds = change->time[SCT_NEW].mean - change->time[SCT_OLD].mean;
  change->fraction = change->seconds == 0 ? 0 : change->seconds / change->time[SCT_OLD].mean;
  change->noise = noise_of(change->time);
  change->within_noise = fabs(change->seconds) <= change->noise;
}

static void compare_timer(struct sct_diff *diff, int timer) {
  struct sct_change change = {.timer = timer};
  for (size_t run = 0; run < diff->match.runs; run++) {
    const struct sct_timer_in_run *reading = &diff->match.readings[run][timer];
    if (reading->path < 0) continue;
    mean_add(&change.time[side_of(diff, run)], reading->time);
    if (reading->calls > 0) mean_add(&change.calls[side_of(diff, run)], reading->calls);
  }
  compare_times(&change);
  for (int side = 0; side < SCT_SIDES; side++)
    change.share = fmax(change.share, change.time[side].mean / diff->length.time[side].mean);
  bool before = change.time[SCT_OLD].count, after = change.time[SCT_NEW].count;
  if (before && after) {
    change.too_slow = change.share > diff->limits.min_share + rounding &&
                      change.fraction > diff->limits.fail_above + rounding;
    diff->failures += sct_change_fails(&change);
    *SCT_PUSH(diff->changes) = change;
  } else if (strcmp(diff->match.timers.paths.at[timer].name, SCT_PROGRAM_TIMER) == 0) {
    *SCT_PUSH(diff->notes) = sct_format("Only the %s side was measured with libsct-intercept, so "
                                        "the timer " SCT_PROGRAM_TIMER " is left out.",
                                        before ? "old" : "new");
  } else if (before) {
    *SCT_PUSH(diff->removed) = change;
  } else if (after) {
    *SCT_PUSH(diff->added) = change;
  }
}

static int order_changes(const void *left, const void *right) {
  const struct sct_change *a = left, *b = right;
  int order = SCT_ORDER(fabs(b->seconds), fabs(a->seconds));
  return order ? order : SCT_ORDER(a->timer, b->timer);
}

/* A value of one run, as text, so that 3 and 3.0 are the same. */
struct fact {
  bool of_run;
  const char *key;
  enum sct_side side;
  char *text;
};
typedef SCT_ARRAY(struct fact) facts;

static void collect_facts(facts *all, const struct sct_profile *profile, enum sct_side side) {
  const struct sct_run *run = &profile->run;
  const char *const texts[][2] = {{"command", run->command},
                                  {"clock", run->clock},
                                  {"processor", run->processor},
                                  {"MPI library", run->mpi_library}};
  *SCT_PUSH(*all) = (struct fact){true, "ranks", side, sct_format("%d", run->ranks)};
  *SCT_PUSH(*all) = (struct fact){true, "threads", side, sct_format("%d", run->threads)};
  for (size_t i = 0; i < SCT_LENGTH(texts); i++)
    if (texts[i][1])
      *SCT_PUSH(*all) = (struct fact){true, texts[i][0], side, sct_copy(texts[i][1])};
  SCT_EACH (attribute, profile->attributes)
    *SCT_PUSH(*all) = (struct fact){false, attribute->key, side, sct_attribute_text(attribute)};
}

static int order_keys(const struct fact *a, const struct fact *b) {
  return a->of_run != b->of_run ? SCT_ORDER(a->of_run, b->of_run) : strcmp(a->key, b->key);
}

static int order_facts(const void *left, const void *right) {
  const struct fact *a = left, *b = right;
  int order = order_keys(a, b);
  if (!order) order = SCT_ORDER(a->side, b->side);
  return order ? order : strcmp(a->text, b->text);
}

/* Takes `count` sorted facts with one key. */
static void compare_fact(struct sct_diff *diff, const struct fact *same, size_t count) {
  struct sct_difference difference = {same->key, same->of_run, {NULL}};
  char **values = difference.values;
  for (size_t i = 0; i < count; i++) {
    if (i && order_facts(&same[i - 1], &same[i]) == 0) continue;
    char **value = &values[same[i].side];
    if (*value)
      sct_append(value, ", %s", same[i].text);
    else
      *value = sct_copy(same[i].text);
  }
  /* A fact of the run that one side did not record has not changed. */
  bool both = values[SCT_OLD] && values[SCT_NEW];
  if (both ? strcmp(values[SCT_OLD], values[SCT_NEW]) != 0 : !same->of_run) {
    *SCT_PUSH(diff->differences) = difference;
    return;
  }
  free(values[SCT_OLD]);
  free(values[SCT_NEW]);
}

static void compare_facts(struct sct_diff *diff) {
  facts all = {0};
  for (size_t run = 0; run < diff->match.runs; run++)
    collect_facts(&all, diff->runs[run].profile, side_of(diff, run));
  SCT_SORT(all, order_facts);
  for (size_t first = 0, end = 0; first < all.count; first = end) {
    while (end < all.count && order_keys(&all.at[first], &all.at[end]) == 0) end++;
    compare_fact(diff, &all.at[first], end - first);
  }
  SCT_EACH (fact, all) free(fact->text);
  free(all.at);
}

static void add_throughput(struct sct_diff *diff, const struct sct_throughput *throughput,
                           int side) {
  struct sct_throughput_change *change = NULL;
  SCT_EACH (known, diff->throughputs)
    if (strcmp(known->unit, throughput->unit) == 0) change = known;
  if (!change) change = SCT_PUSH(diff->throughputs);
  change->unit = throughput->unit;
  struct sct_rates rates = sct_rates_of(throughput);
  if (!isnan(rates.overall)) mean_add(&change->overall.rate[side], rates.overall);
  if (!isnan(rates.after_first)) mean_add(&change->after_first.rate[side], rates.after_first);
}

static void compare_rates(struct sct_rate_change *change) {
  const struct sct_mean *rate = change->rate;
  bool both = rate[SCT_OLD].count && rate[SCT_NEW].count;
  double gain = rate[SCT_NEW].mean - rate[SCT_OLD].mean;
  change->fraction = both ? gain / rate[SCT_OLD].mean : NAN;
  change->noise = both ? noise_of(rate) : NAN;
  change->within_noise = fabs(gain) <= change->noise;
}

static void compare_throughputs(struct sct_diff *diff) {
  for (size_t run = 0; run < diff->match.runs; run++)
    SCT_EACH (throughput, diff->runs[run].profile->throughputs)
      add_throughput(diff, throughput, side_of(diff, run));
  SCT_EACH (change, diff->throughputs) {
    compare_rates(&change->overall);
    compare_rates(&change->after_first);
  }
}

static double weight_of(const struct sct_diff *diff, const struct sct_quantity_change *change) {
  const struct sct_quantity *what = change->what;
  double before = change->of[SCT_AMOUNT][SCT_OLD].mean,
         after = change->of[SCT_AMOUNT][SCT_NEW].mean;
  double size = fabs(after - before), share = 0;
  if (what->kind == SCT_OF_OPERATION || size == 0) return size;
  for (size_t run = 0; run < diff->match.runs; run++)
    share = fmax(share, diff->match.readings[run][what->timer].time /
                            diff->length.time[side_of(diff, run)].mean);
  return share * (what->kind == SCT_OF_FACTOR ? size : size / fmax(fabs(before), fabs(after)));
}

static int order_quantities(const void *left, const void *right) {
  const struct sct_quantity_change *a = left, *b = right;
  int order = SCT_ORDER(b->weight, a->weight);
  return order ? order : SCT_ORDER(a->what, b->what);
}

static void compare_quantities(struct sct_diff *diff) {
  diff->quantities = sct_quantities_of(&diff->match, diff->runs);
  SCT_EACH (quantity, diff->quantities) {
    struct sct_quantity_change change = {.what = quantity};
    for (size_t run = 0; run < diff->match.runs; run++)
      for (int aspect = 0; aspect < SCT_ASPECTS; aspect++)
        if (!isnan(quantity->runs[run][aspect]))
          mean_add(&change.of[aspect][side_of(diff, run)], quantity->runs[run][aspect]);
    const struct sct_mean *amount = change.of[SCT_AMOUNT];
    bool both = amount[SCT_OLD].count && amount[SCT_NEW].count;
    change.change = both ? amount[SCT_NEW].mean - amount[SCT_OLD].mean : NAN;
    change.noise = noise_of(amount);
    change.within_noise = fabs(change.change) <= change.noise;
    change.weight = quantity->timer < 0 ? INFINITY : weight_of(diff, &change);
    *SCT_PUSH(diff->quantity_changes) = change;
  }
  SCT_SORT(diff->quantity_changes, order_quantities);
}

static int order_code(const void *left, const void *right) {
  const struct sct_code_change *a = left, *b = right;
  int order = SCT_ORDER(fabs(b->seconds), fabs(a->seconds));
  return order ? order : SCT_ORDER(a->what, b->what);
}

static struct sct_code_change change_of_code(const struct sct_diff *diff,
                                             const struct sct_matched_code *code) {
  struct sct_code_change change = {.what = code};
  double variances[SCT_SIDES] = {0}, variance = 0;
  for (size_t run = 0; run < diff->match.runs; run++) {
    const struct sct_code_in_run *own = &code->runs[run];
    enum sct_side side = side_of(diff, run);
    if (isnan(own->mean)) continue;
    mean_add(&change.mean[side], own->mean);
    mean_add(&change.max[side], own->max);
    mean_add(&change.calls[side], own->calls);
    variances[side] += own->error * own->error;
  }
  for (int side = 0; side < SCT_SIDES; side++)
    variance += variances[side] / pow(change.mean[side].count, 2);
  change.seconds = change.mean[SCT_NEW].mean - change.mean[SCT_OLD].mean;
  change.noise = fmax(noise_of(change.mean), variance > 0 ? normal_95 * sqrt(variance) : NAN);
  change.within_noise = fabs(change.seconds) <= change.noise;
  return change;
}

static void compare_code(struct sct_diff *diff) {
  bool noted[SCT_DETAIL_KINDS] = {false};
  diff->code = sct_match_code(&diff->match, diff->runs);
  SCT_EACH (code, diff->code) {
    struct sct_code_change change = change_of_code(diff, code);
    bool before = change.mean[SCT_OLD].count, after = change.mean[SCT_NEW].count;
    if (before && after) {
      *SCT_PUSH(diff->code_changes) = change;
    } else if (!noted[code->kind]) {
      noted[code->kind] = true;
      *SCT_PUSH(diff->notes) =
          sct_format("Only the %s side has %s, so they are left out.", before ? "old" : "new",
                     sct_detail_words[code->kind].plural);
    }
  }
  SCT_SORT(diff->code_changes, order_code);
}

static int order_by_length(const void *left, const void *right) {
  const struct sct_named_run *a = left, *b = right;
  int order = SCT_ORDER(sct_run_length(a->profile), sct_run_length(b->profile));
  return order ? order : strcmp(a->file, b->file);
}

/* The run of median length speaks for its side, as one that was disturbed would mislead. */
static char *headline_of(const struct sct_named_run *runs, size_t count) {
  struct sct_named_run *sorted = sct_alloc(count, sizeof *sorted);
  memcpy(sorted, runs, count * sizeof *sorted);
  qsort(sorted, count, sizeof *sorted, order_by_length);
  char *headline = sct_verdict(sorted[(count - 1) / 2].profile);
  free(sorted);
  return headline;
}

struct sct_diff sct_diff_of(const struct sct_named_run *runs, size_t old_count, size_t new_count,
                            struct sct_diff_limits limits) {
  struct sct_diff diff = {.runs = runs,
                          .counts = {old_count, new_count},
                          .limits = limits,
                          .match = sct_match_runs(runs, old_count + new_count),
                          .length = {.timer = -1, .share = 1}};
  for (size_t run = 0; run < diff.match.runs; run++)
    mean_add(&diff.length.time[side_of(&diff, run)], sct_run_length(runs[run].profile));
  compare_times(&diff.length);
  sct_match_notes(&diff.match, runs, &diff.notes);
  for (size_t timer = 0; timer < diff.match.timers.paths.count; timer++)
    compare_timer(&diff, (int)timer);
  SCT_SORT(diff.changes, order_changes);
  SCT_SORT(diff.added, order_changes);
  SCT_SORT(diff.removed, order_changes);
  compare_facts(&diff);
  compare_throughputs(&diff);
  compare_quantities(&diff);
  compare_code(&diff);
  diff.headlines[SCT_OLD] = headline_of(runs, old_count);
  diff.headlines[SCT_NEW] = headline_of(runs + old_count, new_count);
  return diff;
}

void sct_diff_free(struct sct_diff *diff) {
  SCT_EACH (difference, diff->differences)
    for (int side = 0; side < SCT_SIDES; side++) free(difference->values[side]);
  SCT_EACH (note, diff->notes) free(*note);
  free(diff->differences.at);
  free(diff->throughputs.at);
  for (int side = 0; side < SCT_SIDES; side++) free(diff->headlines[side]);
  free(diff->code_changes.at);
  sct_matched_codes_free(&diff->code);
  free(diff->quantity_changes.at);
  sct_quantities_free(&diff->quantities);
  free((void *)diff->notes.at);
  free(diff->changes.at);
  free(diff->added.at);
  free(diff->removed.at);
  sct_match_free(&diff->match);
}
