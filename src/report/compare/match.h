/* Lines up the timers of several runs by context and path.
 *
 * Contexts of one name count as one, as their communicators change with the size of the job, and
 * default contexts match whatever their names. A leading SCT_PROGRAM_TIMER is no part of a path.
 * If only some runs recorded nesting, timers are matched by name alone. */
#ifndef SCT_REPORT_COMPARE_MATCH_H
#define SCT_REPORT_COMPARE_MATCH_H

#include "report/report.h"

struct sct_named_run {
  const char *file;
  const struct sct_profile *profile;
};

/* A timer in one run. */
struct sct_timer_in_run {
  int path;    /* the longest of the profile's paths that it stands for; -1 if it did not run */
  double time; /* of the longest rank */
};

struct sct_match {
  struct sct_profile timers;          /* the contexts and paths of all runs, without values */
  struct sct_timer_in_run **readings; /* by run, then by path of `timers` */
  int **keys;                         /* by run, then by its own path: the path of `timers` */
  size_t runs;
  bool by_name;
};

struct sct_match sct_match_runs(const struct sct_named_run *runs, size_t count);
void sct_match_free(struct sct_match *match);

/* Caveats on how the runs were matched, and on unfinished ones. */
void sct_add_match_caveats(struct sct_report *report, const struct sct_match *match,
                           const struct sct_named_run *runs);

#endif
