/* The steps of sct_scaling_of that have files of their own. */
#ifndef SCT_ANALYSIS_COMPARE_SCALING_PARTS_H
#define SCT_ANALYSIS_COMPARE_SCALING_PARTS_H

#include "report/compare/scaling.h"

/* Sets `*timer` to the path of match->timers that `name` means, or without a name to the one that
 * stands for the whole run, or to -1 for the elapsed time. Returns NULL, or the cause of a
 * failure, to be freed. */
char *sct_scaling_timer(const struct sct_match *match, const struct sct_named_run *runs,
                        const char *name, int *timer);

/* Fills `limits` from the first and the last run: with `timer` and all below it, or all if -1. */
void sct_scaling_limits(struct sct_scaling *scaling, const struct sct_match *match,
                        const size_t *order, int timer);

/* Fills `operations`, `metrics` and `code`, of the same timers. */
void sct_scaling_quantities(struct sct_scaling *scaling, const struct sct_match *match,
                            const struct sct_named_run *runs, const size_t *order, int timer);

/* Fills the assumption, the verdict and the notes, once all else is there. `whole` tells that the
 * study is of the whole run. */
void sct_scaling_explain(struct sct_scaling *scaling, enum sct_scaling_kind kind, bool whole);

#endif
