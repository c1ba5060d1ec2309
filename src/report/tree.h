/* The one tree of a report: the timers, and under each the code that ran in it. */
#ifndef SCT_REPORT_TREE_H
#define SCT_REPORT_TREE_H

#include "report/source.h"

/* Fills `tree` from the tables of its report that are SCT_IN_TREE. Where ranks have different jobs,
 * each group gets a branch of its own, for which the timers are filled in anew by `timers`. */
void sct_fill_tree(struct sct_table *tree, const struct sct_source *source,
                   const struct sct_table_type *timers);

#endif
