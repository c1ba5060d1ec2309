/* The state of a job in words. */
#ifndef SCT_FORMATS_SNAPSHOT_JOB_TEXT_H
#define SCT_FORMATS_SNAPSHOT_JOB_TEXT_H

#include "analysis/diagnosis/job_state.h"

#include <stdio.h>

/* Line `line` of at most `lines` on the groups, as in "1,023 ranks in halo for 312 s"; NULL past
 * the last. If there are too many groups, the largest and the smallest stay. Free it. */
char *sct_group_line(const struct sct_job_state *state, size_t line, size_t lines);

/* What sct watch shows. */
struct sct_screen {
  const struct sct_job_state *state;
  const char *job;
  char *const *remarks;     /* up to a NULL */
  double now;               /* seconds since 1970 */
  size_t groups, hot_spots; /* at most */
};
void sct_print_screen(FILE *out, const struct sct_screen *screen);

#endif
