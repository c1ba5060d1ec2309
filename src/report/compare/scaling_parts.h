/* The steps of sct_scaling_of that have files of their own. */
#ifndef SCT_REPORT_COMPARE_SCALING_PARTS_H
#define SCT_REPORT_COMPARE_SCALING_PARTS_H

#include "report/compare/scaling.h"

/* Sets `*timer` to the path of match->timers that `name` means, or without a name to the one that
 * stands for the whole run, or to -1 for the elapsed time. Returns NULL, or the cause of a
 * failure, to be freed. */
char *sct_scaling_timer(const struct sct_match *match, const struct sct_named_run *runs,
                        const char *name, int *timer);

/* Fills `limits` from the first and the last run. */
void sct_scaling_limits(struct sct_scaling *scaling);

/* These two fill the report, once all else is there. */
void sct_scaling_explain(struct sct_scaling *scaling, enum sct_scaling_kind kind);
void sct_scaling_tabulate(struct sct_scaling *scaling);

#endif
