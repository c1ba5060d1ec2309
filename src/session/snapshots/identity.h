/* Which job a process belongs to, without a word to the other ranks. */
#ifndef SCT_SESSION_SNAPSHOTS_IDENTITY_H
#define SCT_SESSION_SNAPSHOTS_IDENTITY_H

#include <stdint.h>

/* The same on all `size` ranks of one launch. It reads the environment, so call it on a thread of
 * the program's, inside sct_try(). */
uint64_t sct_job_identity(int size);

#endif
