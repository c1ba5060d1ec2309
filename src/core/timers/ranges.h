/* Ranges that the program marks for another tool, as timers. A range lies under the innermost timer
 * or range that is open, but the program's own timers never lie under a range. */
#ifndef SCT_CORE_TIMERS_RANGES_H
#define SCT_CORE_TIMERS_RANGES_H

#include "core/timers/thread.h"

/* These are the hooks of hooks/ranges.h. */
void sct_range_enter(const char *text, size_t length);
void sct_range_leave(const char *text, size_t length);
void sct_range_push(const void *stack, const char *text, size_t length);
void sct_range_pop(const void *stack);
void sct_range_start(int range);
void sct_range_stop(int range);

void sct_ranges_end_all(struct sct_thread *self);

#endif
