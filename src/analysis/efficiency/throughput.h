/* How fast a program advances, from what it has told sct_progress. */
#ifndef SCT_ANALYSIS_EFFICIENCY_THROUGHPUT_H
#define SCT_ANALYSIS_EFFICIENCY_THROUGHPUT_H

#include "base/text.h"
#include "profile/profile.h"

/* Both are the amount per second, or NAN if there are too few steps to tell. */
struct sct_rates {
  double overall;
  double after_first; /* without the first step, and so without the program's start */
};

struct sct_rates sct_rates_of(const struct sct_throughput *throughput);

/* NULL if the profile has none in that unit. */
const struct sct_throughput *sct_throughput_in(const struct sct_profile *profile, const char *unit);

/* Simulated years per day; NAN unless `unit` means seconds. */
double sct_years_per_day(const char *unit, double per_second);

/* The measure in which people read rates of about `per_second`. Free `name`. */
struct sct_rate_scale {
  char *name;    /* "simulated years per day", "steps per hour" */
  double factor; /* on the amount per second */
};
struct sct_rate_scale sct_rate_scale_for(const char *unit, double per_second);

/* To be freed: "2.40 simulated years per day, or 2.61 without the first step". */
char *sct_throughput_text(const struct sct_throughput *throughput);

#endif
