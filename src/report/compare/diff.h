/* What changed between two sets of runs. doc/comparing.md has the rules. */
#ifndef SCT_REPORT_COMPARE_DIFF_H
#define SCT_REPORT_COMPARE_DIFF_H

#include "report/compare/differences.h"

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

#endif
