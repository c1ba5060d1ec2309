#include "analysis/efficiency/derived.h"

#include <math.h>
#include <string.h>

enum kind { RATIO, FRACTION, PER_SECOND, PER_THREAD_SECOND };

/* Processors offer different events, so a metric may have several recipes. They are neighbours,
 * and the first that can be followed counts. */
static const struct recipe {
  const char *key, *label;
  enum kind kind;
  const char *event, *divisor, *unit;
} recipes[] = {
    {"ipc", "IPC", RATIO, "PAPI_TOT_INS", "PAPI_TOT_CYC", "x"},
    {"frequency", "Clock", PER_THREAD_SECOND, "PAPI_TOT_CYC", NULL, "Hz"},
    {"flops", "Flop/s", PER_SECOND, "PAPI_FP_OPS", NULL, ""},
    {"dp_flops", "DP Flop/s", PER_SECOND, "PAPI_DP_OPS", NULL, ""},
    {"sp_flops", "SP Flop/s", PER_SECOND, "PAPI_SP_OPS", NULL, ""},
    {"l1_miss_ratio", "L1 misses", FRACTION, "PAPI_L1_DCM", "PAPI_L1_DCA", "%"},
    {"l1_miss_ratio", "L1 misses", FRACTION, "PAPI_L1_TCM", "PAPI_L1_TCA", "%"},
    {"l1_miss_ratio", "L1 misses", FRACTION, "PAPI_L1_DCM", "PAPI_LST_INS", "%"},
    {"l2_miss_ratio", "L2 misses", FRACTION, "PAPI_L2_DCM", "PAPI_L2_DCA", "%"},
    {"l2_miss_ratio", "L2 misses", FRACTION, "PAPI_L2_TCM", "PAPI_L2_TCA", "%"},
    {"l2_miss_ratio", "L2 misses", FRACTION, "PAPI_L2_DCM", "PAPI_L1_DCM", "%"},
    {"l2_miss_ratio", "L2 misses", FRACTION, "PAPI_L2_TCM", "PAPI_L1_TCM", "%"},
    {"l3_miss_ratio", "L3 misses", FRACTION, "PAPI_L3_DCM", "PAPI_L3_DCA", "%"},
    {"l3_miss_ratio", "L3 misses", FRACTION, "PAPI_L3_TCM", "PAPI_L3_TCA", "%"},
    {"l3_miss_ratio", "L3 misses", FRACTION, "PAPI_L3_TCM", "PAPI_L2_TCM", "%"},
    {"branch_miss_ratio", "Branch misses", FRACTION, "PAPI_BR_MSP", "PAPI_BR_CN", "%"},
    {"branch_miss_ratio", "Branch misses", FRACTION, "PAPI_BR_MSP", "PAPI_BR_INS", "%"},
};

/* Of the event whose name ends in `role`; NAN if there is none. */
static double event_sum(const struct sct_profile *profile, const sct_values *values,
                        const char *role) {
  SCT_EACH (measured, *values)
    if (sct_event_has_role(sct_metric_of(profile, measured->metric)->name, role))
      return measured->amount;
  return NAN;
}

size_t sct_derive(const struct sct_profile *profile, const sct_values *values, double elapsed,
                  double thread_time, struct sct_derived metrics[SCT_MOST_DERIVED]) {
  size_t count = 0;
  for (const struct recipe *recipe = recipes; recipe < recipes + SCT_LENGTH(recipes); recipe++) {
    if (count && strcmp(metrics[count - 1].key, recipe->key) == 0) continue;
    double divisor = recipe->kind == PER_SECOND ? elapsed
                     : recipe->kind == PER_THREAD_SECOND
                         ? thread_time
                         : event_sum(profile, values, recipe->divisor);
    double value = event_sum(profile, values, recipe->event) / divisor;
    if (divisor > 0 && isfinite(value))
      metrics[count++] = (struct sct_derived){recipe->key, recipe->label, recipe->unit, value};
  }
  return count;
}
