/* The stderr that a program under sct run started with. All that sct prints goes there, as
 * descriptor 2 may by now be closed, or be one of the program's data files.
 *
 * While the program has closed or redirected it, we hold a copy at a number that is out of the
 * program's way. Someone may be waiting for the end of a pipe, socket or terminal, so if ours is
 * the last descriptor of one, it is closed after a second.
 *
 * A signal handler may call all of these but the first, and they keep errno. */
#ifndef SCT_INTERCEPT_PROCESS_FIRST_STDERR_H
#define SCT_INTERCEPT_PROCESS_FIRST_STDERR_H

#include "intercept/process/connection.h"

#include <stdatomic.h>
#include <unistd.h>

/* Takes descriptor 2 for it, unless this process has done so before. */
const struct sct_message_stream *sct_first_stderr_note(void);

/* Where nothing was noted it writes to descriptor 2. */
void sct_first_stderr_print(const char *text);

/* From now on, nobody waits for the stream to end before the process does. */
void sct_first_stderr_keep_until_exit(void);

/* Between these two the process has no thread of ours for that second. */
void sct_first_stderr_pause(void);
void sct_first_stderr_resume(void);

/* The copy's number if it is in this range, or else -1. */
int sct_first_stderr_copy_among(long first, long last);

/* The rest is for the wrappers. */

extern atomic_int sct_stderr_copy SCT_HIDDEN; /* or -1 */
void sct_first_stderr_move_copy(int from) __attribute__((cold));
bool sct_first_stderr_before_closing(long first, long last) __attribute__((cold));
void sct_first_stderr_after_closing(void) __attribute__((cold));

/* Before a call that names `descriptor`, which must find it unused if it is the copy. */
static inline void sct_first_stderr_avoid(int descriptor) {
  if (descriptor >= 0 && descriptor == sct_stderr_copy) sct_first_stderr_move_copy(descriptor);
}

static inline void sct_first_stderr_survived(const bool *is_affected) {
  if (*is_affected) sct_first_stderr_after_closing();
}

/* For a block that closes or replaces the descriptors `first` to `last`. */
#define SCT_FIRST_STDERR_SURVIVES(first, last)                                                     \
  __attribute__((cleanup(sct_first_stderr_survived), unused)) const bool affects_stderr_ =         \
      (((first) <= STDERR_FILENO && STDERR_FILENO <= (last)) || sct_stderr_copy >= 0) &&           \
      sct_first_stderr_before_closing(first, last)

#endif
