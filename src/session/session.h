/* The library's life, from the first call to sct_finalize. */
#ifndef SCT_SESSION_SESSION_H
#define SCT_SESSION_SESSION_H

#include "session/gather/comm.h"
#include "session/recording.h"

/* For sct_init. True the first time, when the caller is to give context 0 its communicator. */
bool sct_session_initialise(const char *name);
void sct_session_set_comm(int context, struct sct_comm *comm);
void sct_session_finalize(void);
/* For the calls that create a handle: starts the library, even after sct_finalize. Programs test
 * their handles, so these count up under SCT_ENABLE=0 too. */
void sct_session_resume(void);

void sct_session_choose(enum sct_choice choice, int value);

/* Starts the library on SCT_COMM_WORLD if nothing has yet. False under SCT_ENABLE=0, and after
 * sct_finalize. */
bool sct_session_begin(void);
/* The same for libsct-intercept, which leaves the naming to a later sct_init. With `wrapped`, for
 * sct run, sct_finalize frees nothing. */
bool sct_session_attach(bool wrapped);
void sct_session_end(void);

/* See mpi_session_opened in hooks/program.h. */
void sct_session_join_job(void);
bool sct_session_has_joined_job(void);

/* As they were at the start. */
const struct sct_settings *sct_session_settings(void);
/* True in the child of a fork, which must leave MPI and the parent's files alone. */
bool sct_session_forked(void);

#endif
