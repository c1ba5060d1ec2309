/* The calls that wait with a signal mask of their own. base/onstack.h must hear of that mask. */
#ifndef SCT_SESSION_SNAPSHOTS_MASKED_WAITS_H
#define SCT_SESSION_SNAPSHOTS_MASKED_WAITS_H

/* Redirects the C library's. Call it only once. */
void sct_masked_waits_redirect(void);

/* The mask that a system call would wait with, or NULL. */
const void *sct_mask_of_system_call(long number, void *const arguments[6]);

#endif
