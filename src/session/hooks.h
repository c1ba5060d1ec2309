/* libsct's side of the interface to libsct-intercept. */
#ifndef SCT_SESSION_HOOKS_H
#define SCT_SESSION_HOOKS_H

/* Hands this copy of libsct to libsct-intercept, if that is loaded, and to a GPU backend. A second
 * call changes nothing. */
void sct_hooks_offer(void);

#endif
