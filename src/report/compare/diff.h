/* What changed between two sets of runs. doc/comparing.md has the rules. */
#ifndef SCT_REPORT_COMPARE_DIFF_H
#define SCT_REPORT_COMPARE_DIFF_H

#include "profile/select.h"
#include "report/compare/join.h"

/* The attributes and the facts of the run in which two sides differ. */
struct sct_difference {
  const char *key;
  bool of_run;             /* a fact such as the number of ranks, not the program's attribute */
  char *values[SCT_SIDES]; /* those of a side's runs, joined by ", "; NULL if none has it */
};
typedef SCT_ARRAY(struct sct_difference) sct_differences;

/* Free the values, and `at`. */
sct_differences sct_differences_of(const struct sct_named_run *runs,
                                   const size_t counts[SCT_SIDES]);

struct sct_diff {
  struct sct_join join; /* of the old runs, then the new */
  size_t counts[SCT_SIDES];
  /* One for each series of the join, and then those of the rows that have moved. */
  SCT_ARRAY(struct sct_change) changes;
  struct sct_change *length; /* of the run */
  sct_differences differences;
  const char *headlines[SCT_SIDES]; /* the verdict of each side's run of median length */
  struct sct_report *report;        /* it has only caveats until sct_fill_diff_report */
};

/* `runs` must outlive the result. */
struct sct_diff *sct_diff_of(const struct sct_named_run *runs, size_t old_count, size_t new_count);
void sct_diff_free(struct sct_diff *diff);

/* The change of another column in the same row. */
struct sct_change sct_change_beside(const struct sct_diff *diff, const struct sct_change *change,
                                    const char *column);
/* Whether it is of a timer's time on its slowest rank, which the gate and the JSON go by. */
bool sct_is_time_of_timer(const struct sct_diff *diff, const struct sct_change *change);
/* The share of the run that a timer has, in the run where that is largest. */
double sct_largest_share(const struct sct_diff *diff, int timer);

/* After the gate, so that the tables can tell what fails it. */
void sct_fill_diff_report(struct sct_diff *diff);

/* Whether the new runs are too slow for a CI job to pass. doc/comparing.md has the rules. */
struct sct_limits {
  double fail_above, min_share; /* fractions */
  sct_patterns timers;          /* the only ones to judge, if there are any */
};

/* Marks the changes that fail, adds the outcome to the diff's report, and returns how many fail.
 * If there is nothing to judge, `*error` says why, and is to be freed. */
size_t sct_apply_gate(struct sct_diff *diff, const struct sct_limits *limits, char **error);

#endif
