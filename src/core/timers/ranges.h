/* Ranges that the program marks for another tool, as timers. A range lies under the innermost timer
 * or range that is open, but the program's own timers never lie under a range. */
#ifndef SCT_CORE_TIMERS_RANGES_H
#define SCT_CORE_TIMERS_RANGES_H

#include "core/timers/thread.h"

/* `range` is from sct_registry_add_range. */
void sct_range_begin(int range);
/* Also ends the ranges that began inside it. */
void sct_range_end(int range);
/* From any thread. What lies inside it is then listed under the timer around it. */
void sct_range_lost(int range);
void sct_ranges_end_all(struct sct_thread *self);

#endif
