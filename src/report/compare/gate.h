/* Whether the new runs are too slow for a CI job to pass. doc/comparing.md has the rules. */
#ifndef SCT_REPORT_COMPARE_GATE_H
#define SCT_REPORT_COMPARE_GATE_H

#include "profile/select.h"
#include "report/compare/diff.h"

struct sct_limits {
  double fail_above, min_share; /* fractions */
  sct_patterns timers;          /* the only ones to judge, if there are any */
};

/* Marks the changes that fail, adds the outcome to the diff's report, and returns how many fail.
 * If there is nothing to judge, `*error` says why, and is to be freed. */
size_t sct_apply_gate(struct sct_diff *diff, const struct sct_limits *limits, char **error);

#endif
