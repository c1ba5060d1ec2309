/* A rank's time by timer instead of by call path, under the choices of the classic report. */
#ifndef SCT_PROFILE_FOLD_H
#define SCT_PROFILE_FOLD_H

#include "profile/view.h"

/* `sum.timer` and `sum.thread` say whose line it is. */
struct sct_line {
  int context;
  struct sct_row sum;
};
typedef SCT_ARRAY(struct sct_line) sct_lines;

/* The phases that profile->choices select, by context, timer and thread, the serial phase last.
 * With `by_name`, timers of one name count as the first of them. Free with sct_lines_free(). */
sct_lines sct_lines_of(const struct sct_profile *profile, const struct sct_process *process,
                       int context, bool by_name);
void sct_lines_free(sct_lines *lines);

/* The rank's part of each row of a reduction, in the same order. If the choices reduce threads, a
 * cell holds all threads of the parallel phase. Free with sct_cells_free(). */
typedef SCT_ARRAY(struct sct_cell) sct_cells;
sct_cells sct_cells_of(const struct sct_profile *profile, const struct sct_process *process,
                       int context);
void sct_cells_free(sct_cells *cells);

#endif
