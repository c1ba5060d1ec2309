#include "analysis/efficiency/throughput.h"

#include <math.h>
#include <string.h>

static const double DAYS_PER_YEAR = 365.25, SECONDS_PER_HOUR = 3600;

static double rate(double amount, double seconds) {
  return seconds > 0 && isfinite(amount / seconds) ? amount / seconds : NAN;
}

struct sct_rates sct_rates_of(const struct sct_throughput *throughput) {
  return (struct sct_rates){rate(throughput->amount, throughput->elapsed),
                            throughput->steps > 1
                                ? rate(throughput->amount - throughput->first_amount,
                                       throughput->elapsed - throughput->first_elapsed)
                                : NAN};
}

const struct sct_throughput *sct_throughput_in(const struct sct_profile *profile,
                                               const char *unit) {
  SCT_EACH (throughput, profile->throughputs)
    if (strcmp(throughput->unit, unit) == 0) return throughput;
  return NULL;
}

static bool means_seconds(const char *unit) {
  static const char *const words[] = {"s", "sec", "secs", "second", "seconds"};
  for (size_t i = 0; i < SCT_LENGTH(words); i++)
    if (strcasecmp(unit, words[i]) == 0) return true;
  return false;
}

/* Simulated seconds per second are also simulated days per day. */
double sct_years_per_day(const char *unit, double per_second) {
  return means_seconds(unit) ? per_second / DAYS_PER_YEAR : NAN;
}

struct sct_rate_scale sct_rate_scale_for(const char *unit, double per_second) {
  if (means_seconds(unit))
    return (struct sct_rate_scale){sct_copy("simulated years per day"), 1 / DAYS_PER_YEAR};
  bool slow = fabs(per_second) < 1;
  return (struct sct_rate_scale){
      sct_format("%s per %s", *unit ? unit : "units", slow ? "hour" : "second"),
      slow ? SECONDS_PER_HOUR : 1};
}

char *sct_throughput_text(const struct sct_throughput *throughput) {
  struct sct_rates rates = sct_rates_of(throughput);
  struct sct_rate_scale scale = sct_rate_scale_for(throughput->unit, rates.overall);
  char *text = sct_format("%s %s", sct_rate_text(rates.overall * scale.factor).text, scale.name);
  if (!isnan(rates.after_first))
    sct_append(&text, ", or %s without the first step",
               sct_rate_text(rates.after_first * scale.factor).text);
  free(scale.name);
  return text;
}
