/* Programs call exit from signal handlers, which may have interrupted malloc. */
#ifndef SCT_INTERCEPT_PROCESS_HEAP_H
#define SCT_INTERCEPT_PROCESS_HEAP_H

#include <stdbool.h>

/* True, after a message, if malloc would never return on this thread, so that there can be no
 * report. For the end of the process, as it borrows a signal for a moment. */
bool sct_heap_is_locked(void);

#endif
