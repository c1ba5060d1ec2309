#include "report/compare/join.h"

/* The two-sided 95% point of the normal distribution. */
static const double normal_95 = 1.95996;

/* The values of the runs on one side. */
struct mean {
  int count;
  double mean, squares; /* of the deviations from the mean */
};

/* Welford's update. */
static void mean_add(struct mean *mean, double value) {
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
static double noise_of(const struct mean sides[SCT_SIDES]) {
  const struct mean *a = &sides[SCT_OLD], *b = &sides[SCT_NEW];
  int freedom = a->count + b->count - 2;
  if (!a->count || !b->count || !freedom) return NAN;
  double variance = (a->squares + b->squares) / freedom;
  return student(freedom) * sqrt(variance * (1.0 / a->count + 1.0 / b->count));
}

struct sct_change sct_change_of(const struct sct_series *old, const struct sct_series *new,
                                const size_t counts[SCT_SIDES]) {
  struct sct_change change = {.series = {old, new}};
  struct mean sides[SCT_SIDES] = {{0}};
  double variance = 0;
  for (size_t side = 0, run = 0; side < SCT_SIDES; side++) {
    double sampling = 0;
    for (size_t end = run + counts[side]; run < end; run++) {
      const struct sct_point *point =
          change.series[side] ? &change.series[side]->points[run] : NULL;
      if (!point || isnan(point->value)) continue;
      mean_add(&sides[side], point->value);
      sampling += point->variance;
      change.listed[side] += point->listed;
    }
    change.mean[side] = sides[side].count ? sides[side].mean : NAN;
    variance += sampling / pow(sides[side].count, 2);
  }
  change.amount = change.mean[SCT_NEW] - change.mean[SCT_OLD];
  change.fraction = change.amount == 0 ? 0 : change.amount / change.mean[SCT_OLD];
  /* What every run of one side has and none of the other is a change, however its times vary. */
  bool one_sided = (change.listed[SCT_OLD] == counts[SCT_OLD] && !change.listed[SCT_NEW]) ||
                   (change.listed[SCT_NEW] == counts[SCT_NEW] && !change.listed[SCT_OLD]);
  double between_runs = noise_of(sides);
  if (one_sided && between_runs > 0) between_runs = 0;
  change.noise = fmax(between_runs, variance > 0 ? normal_95 * sqrt(variance) : NAN);
  change.within_noise = fabs(change.amount) <= change.noise;
  return change;
}
