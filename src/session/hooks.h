/* libsct's side of the interface to libsct-intercept. */
#ifndef SCT_SESSION_HOOKS_H
#define SCT_SESSION_HOOKS_H

#include "hooks/hooks.h"

/* Hands a copy of libsct to libsct-intercept, if that is loaded, and to a GPU backend. A second
 * call changes nothing.
 *
 * Pass sct_hooks(), called from another file so that the loader binds it as it does sct_start. The
 * calls of a library that holds libsct.a may go to another copy, such as the one that sct run
 * preloads, and that one must then stay attached. */
void sct_hooks_offer(const struct sct_hooks *offered);

#endif
