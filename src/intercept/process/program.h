/* The life of the timer "(program)". */
#ifndef SCT_INTERCEPT_PROCESS_PROGRAM_H
#define SCT_INTERCEPT_PROCESS_PROGRAM_H

#include "intercept/process/connection.h"

/* Sets sct_core if libsct's constructor is still to come: other libraries' may start threads. */
void sct_program_attach_early(void);

/* For the start of MPI_Init or shmem_init. Only the first call counts. */
void sct_program_starting(const struct sct_operation_type *call, const void *caller);

/* For the end of MPI_Init or shmem_init: calls `meet`, which may take its time to find the other
 * ranks, and then starts "(program)" afresh, unless a timer has run. Call it even if sct_core is
 * NULL: a program that a script started under sct run is measured from `meet` on. Only the first
 * call counts. */
void sct_program_started(void (*meet)(void));

/* For the start of MPI_Session_init. Unless MPI_Init is called too, the process then reports alone
 * when it ends, as one rank of its job. */
void sct_program_opens_session(void);

/* Whether this process is measured, and is to make the report of sct run. */
bool sct_program_reports(void);

/* For the start of MPI_Finalize. True if a timer is open: "(program)" is then never stopped, so
 * that the timer cannot outlast it. */
bool sct_timer_is_open_at_finalize(void);

/* For the start of MPI_Finalize or shmem_finalize: stops "(program)". */
void sct_program_ending(void);

/* For when the program has no more use for MPI: stops "(program)" and, under sct run, makes the
 * report, which is collective. Only the first call counts. */
void sct_program_ended(struct sct_attendance attendance);

/* For the end of MPI_Finalize: what timers measure from now on is said to be missing. */
void sct_program_reported(void);

/* _exit, without the report that its wrapper would make. */
_Noreturn void sct_exit_unreported(int status);

#endif
