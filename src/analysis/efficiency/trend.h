/* How the time of a timer's calls changes over the run. A timer that fills the run spends equally
 * long in every interval, whatever its calls do, so all of this goes by the time per call. */
#ifndef SCT_ANALYSIS_EFFICIENCY_TREND_H
#define SCT_ANALYSIS_EFFICIENCY_TREND_H

#include "profile/profile.h"

enum sct_shape { SCT_STEADY, SCT_WARM_UP, SCT_SPIKE, SCT_DRIFT };

/* By enum sct_shape: "steady", "warm-up", "spike" and "drift". */
extern const char *const sct_shape_names[];

struct sct_trend {
  enum sct_shape shape; /* steady too without a history, or with too few calls to tell */
  double usual;         /* the median call, or NAN */
  struct sct_call call; /* the slowest; its number is 0 if none is known */
  /* Of a warm-up or a spike: the longest call that is not long by plan, how many steps are known to
   * stand out, the excess of them all, and the time of the shortest. */
  struct sct_call outlier;
  int slow_calls;
  double slow_excess, least_slow;
  double from, to; /* of a drift: seconds per call at the start and at the end */
  /* The seconds that a rank loses: in `outlier` beyond the plan, or in a drift beyond what its
   * faster end would take. Compare it with the run before naming the timer. */
  double excess;
};

struct sct_trend sct_trend_of(const struct sct_profile *profile, const struct sct_path *path);

/* What is not steady in words, to be freed: "a spike: call 14 took 1.05 s on rank 0, against a
 * median of 50.0 ms". NULL if it is steady. */
char *sct_trend_text(const struct sct_profile *profile, const struct sct_trend *trend);

/* The seconds per call in one interval of a series; NAN if the timer did not run in it. */
double sct_time_per_call(const struct sct_interval *interval);

/* Cuts the calls, in their order, into `count` equal parts, and gives the seconds per call of each.
 * False if the series holds no calls. */
bool sct_time_per_call_in_parts(const struct sct_history *history, double *parts, int count);

/* The seconds by which one of the path's slowest calls is longer than planned; 0 if the plan
 * explains it. `usual` is the median call. */
double sct_unplanned_time(const struct sct_profile *profile, const struct sct_path *path,
                          const struct sct_call *call, double usual);

#endif
