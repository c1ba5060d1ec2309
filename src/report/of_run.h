/* The report of one run. */
#ifndef SCT_REPORT_OF_RUN_H
#define SCT_REPORT_OF_RUN_H

#include "report/source.h"

/* Those of report.mk, and then NULL. table_list.sh writes it. */
extern const struct sct_table_type *const sct_table_types[];

/* A report that has only the tables, each as its file fills it. Comparisons join these. */
struct sct_report *sct_tables_of(const struct sct_source *source);

/* `baseline` may be NULL. */
struct sct_report *sct_report_of_run(const struct sct_profile *profile,
                                     const struct sct_baseline *baseline);

/* To be freed. */
char *sct_title_of(const struct sct_profile *profile, const sct_groups *groups);
void sct_add_facts(struct sct_report *report, const struct sct_profile *profile);
void sct_add_caveats(struct sct_report *report, const struct sct_profile *profile);

/* Fills `tree` from the tables of its report that are SCT_IN_TREE. Where ranks have different jobs,
 * each group gets a branch of its own, for which the timers are filled in anew by `timers`. */
void sct_fill_tree(struct sct_table *tree, const struct sct_source *source,
                   const struct sct_table_type *timers);

#endif
