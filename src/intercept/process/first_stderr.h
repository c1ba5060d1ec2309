/* The stderr that a program under sct run started with. All that sct prints goes there, as
 * descriptor 2 may by now be closed, or be one of the program's data files. */
#ifndef SCT_INTERCEPT_PROCESS_FIRST_STDERR_H
#define SCT_INTERCEPT_PROCESS_FIRST_STDERR_H

#include "intercept/process/connection.h"

#include <unistd.h>

/* Takes descriptor 2 for it, unless this process has done so before. */
const struct sct_message_stream *sct_first_stderr_note(void);

/* A signal handler may call it. Where nothing was noted it writes to descriptor 2. */
void sct_first_stderr_print(const char *text);

void sct_first_stderr_save(void) __attribute__((cold));

/* For the wrappers, before a call that closes or replaces the descriptors `first` to `last`. */
static inline void sct_first_stderr_survive(long first, long last) {
  if (first <= STDERR_FILENO && STDERR_FILENO <= last) sct_first_stderr_save();
}

#endif
