/* What changed between two sets of runs. doc/comparing.md has the rules. */
#ifndef SCT_ANALYSIS_COMPARE_DIFF_H
#define SCT_ANALYSIS_COMPARE_DIFF_H

#include "analysis/compare/code.h"
#include "analysis/compare/quantities.h"

enum sct_side { SCT_OLD, SCT_NEW, SCT_SIDES };

/* Values of the runs on one side. */
struct sct_mean {
  int count;
  double mean, squares; /* of the deviations from the mean */
};

struct sct_change {
  int timer; /* a path of match.timers */
  struct sct_mean time[SCT_SIDES], calls[SCT_SIDES];
  double seconds;  /* new less old; a side without the timer counts as 0 */
  double fraction; /* of the old time */
  double noise;    /* half the 95% confidence interval of `seconds`; NAN with one run a side */
  double share;    /* of the run, on the side where that is larger */
  bool within_noise;
  bool too_slow; /* it matters, and slowed by more than allowed; it fails unless within noise */
};
typedef SCT_ARRAY(struct sct_change) sct_changes;

struct sct_difference {
  const char *key;
  bool of_run;             /* a fact such as the number of ranks, not the program's attribute */
  char *values[SCT_SIDES]; /* those of a side's runs, joined by ", "; NULL if none has it */
};

/* A rate of progress, as the amount per second. */
struct sct_rate_change {
  struct sct_mean rate[SCT_SIDES];
  double fraction; /* of the old rate; NAN unless both sides have one */
  double noise;    /* or NAN */
  bool within_noise;
};

struct sct_throughput_change {
  const char *unit;
  struct sct_rate_change overall, after_first;
};

/* An efficiency, an operation or a metric, on both sides. */
struct sct_quantity_change {
  const struct sct_quantity *what;
  struct sct_mean of[SCT_ASPECTS][SCT_SIDES];
  double change; /* of the amount, new less old; NAN unless both sides have one */
  double noise;  /* of the same, or NAN */
  bool within_noise;
  double weight; /* orders those of a kind: seconds for an operation, else a share of the run */
};

/* A function, call site, region or kernel that is known on both sides. */
struct sct_code_change {
  const struct sct_matched_code *what;
  struct sct_mean mean[SCT_SIDES], max[SCT_SIDES], calls[SCT_SIDES];
  double seconds; /* of the mean rank, new less old */
  double noise;   /* from run to run or from sampling, whichever is larger; or NAN */
  bool within_noise;
};

/* Both are fractions. With a NAN for `fail_above` nothing fails. */
struct sct_diff_limits {
  double fail_above, min_share;
};

struct sct_diff {
  const struct sct_named_run *runs; /* the old ones, then the new */
  size_t counts[SCT_SIDES];
  struct sct_diff_limits limits;
  struct sct_match match;
  struct sct_change length;            /* of the whole run; its `timer` is -1 */
  sct_changes changes, added, removed; /* most seconds first */
  SCT_ARRAY(struct sct_difference) differences;
  SCT_ARRAY(struct sct_throughput_change) throughputs;
  sct_quantities quantities;
  SCT_ARRAY(struct sct_quantity_change) quantity_changes; /* the whole run's, then by weight */
  sct_matched_codes code;
  SCT_ARRAY(struct sct_code_change) code_changes; /* most seconds first */
  char *headlines[SCT_SIDES];                     /* of each side's run of median length */
  sct_sentences notes;
  size_t failures;
};

/* `runs` must outlive the result. */
struct sct_diff sct_diff_of(const struct sct_named_run *runs, size_t old_count, size_t new_count,
                            struct sct_diff_limits limits);
void sct_diff_free(struct sct_diff *diff);

static inline bool sct_change_fails(const struct sct_change *change) {
  return change->too_slow && !change->within_noise;
}

/* False also if a side's profiles hold no counts. */
bool sct_calls_changed(const struct sct_change *change);

#endif
