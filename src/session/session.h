/* The library's life, from the first call to sct_finalize. */
#ifndef SCT_SESSION_SESSION_H
#define SCT_SESSION_SESSION_H

#include "settings/settings.h"

/* A NULL `comm` is SCT_COMM_WORLD. */
int sct_init_fortran(int timer_max, const char *name, const int *comm);
int sct_new_context_fortran(const char *name, const int *comm);

/* Starts the library on SCT_COMM_WORLD if nothing has yet. False under SCT_ENABLE=0, and after
 * sct_finalize. */
bool sct_session_begin(void);
/* The same for libsct-intercept, which leaves the naming to a later sct_init. With `wrapped`, for
 * sct run, sct_finalize frees nothing. */
bool sct_session_attach(bool wrapped);
void sct_session_end(void);

/* As they were at the start. */
const struct sct_settings *sct_session_settings(void);
/* True in the child of a fork, which must leave MPI and the parent's files alone. */
bool sct_session_forked(void);

/* Hands this copy of libsct to libsct-intercept, if that is loaded. */
void sct_hooks_offer(void);

#endif
